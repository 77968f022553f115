package dev.muster.consensus.zab;

/** A broken promise. The message begins with its kind. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String message) {
        super(message);
    }

    static void unless(boolean holds, String message) {
        if (!holds) throw new Violation(message);
    }
}
