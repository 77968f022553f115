package dev.muster.cluster;

/** A request got no reply. */
public final class PeerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** Not sent: the peer is not up. */
        UNREACHABLE,
        /** Not sent: too much is waiting for the peer already. */
        FULL,
        /** The peer may have acted on it, or may still. */
        TIMED_OUT,
        /** The connection ended; the peer may have acted on it. */
        LOST,
        /** The peer has no handler for the channel, or the handler failed. */
        FAILED
    }

    private final Kind kind;

    PeerException(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
