package dev.muster.config;

/** The store will not take what was asked, and has changed nothing. Asking again does not help. The message is for the user. */
public final class ConfigRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigRefusedException(String reason) {
        super(reason, null, false, false);
    }
}
