package dev.muster.server.settings;

/** Settings that a node cannot start with. The message is one line for the operator, with the remedy. */
public final class SettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SettingException(String message) {
        super(message);
    }
}
