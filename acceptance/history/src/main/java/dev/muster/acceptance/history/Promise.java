package dev.muster.acceptance.history;

/**
 * Which of the operations that ended before it began an operation must come after. Under every promise, all clients
 * see the writes in one order, and nobody sees a write that was refused or has not begun.
 */
public enum Promise {
    /** All of them. The only promise for an operation that may change the state. */
    WRITE,
    /** All of them. */
    LINEARIZABLE_READ,
    /**
     * Every acknowledged write, and all that the same replica answered. Until a write is acknowledged, one replica may
     * show it and another one, later, may not.
     */
    FRESH_READ,
    /** All that the same replica answered, so the value may be old but never goes back there. */
    LOCAL_READ
}
