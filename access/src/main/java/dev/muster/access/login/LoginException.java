package dev.muster.access.login;

/** A password or a token was not accepted. The message is for the caller, and holds no secret. */
public final class LoginException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        WRONG,
        /** It was not looked at, because of earlier failures or other work. */
        THROTTLED,
        /** This node cannot tell. */
        UNSURE
    }

    private final Reason reason;

    LoginException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public static LoginException unsure() {
        return new LoginException(Reason.UNSURE, "this node has not been able to read the accounts yet");
    }

    public Reason reason() {
        return reason;
    }
}
