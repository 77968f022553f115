package dev.muster.acceptance.history;

/** Why a history does not pass. A check passes only if it has no finding of any kind. */
public record Finding(Kind kind, String key, String evidence) {
    public enum Kind {
        /** No order of the key's operations fits the model and the promises. */
        NO_LEGAL_ORDER,
        /** The search reached its bound, so the key may be right or wrong. */
        UNDECIDED,
        LOST,
        APPLIED_TWICE,
        /** A replica holds a write that was refused or never made. */
        UNEXPECTED,
        /** A watcher missed an event, or was told one twice or out of order. */
        OUT_OF_SEQUENCE
    }

    @Override
    public String toString() {
        return kind + " for " + key + ": " + evidence;
    }
}
