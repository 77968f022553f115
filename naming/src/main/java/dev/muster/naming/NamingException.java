package dev.muster.naming;

/** A request that the registry refuses; nothing has changed. The message is for the user. */
public final class NamingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        INVALID,
        FULL,
        SERVICE_EXISTS,
        NO_SUCH_SERVICE,
        SERVICE_NOT_EMPTY
    }

    private final Reason reason;

    public NamingException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public static NamingException invalid(String message) {
        return new NamingException(Reason.INVALID, message);
    }

    public Reason reason() {
        return reason;
    }
}
