package dev.muster.consensus;

/** A durable write was not acknowledged, through no fault of the request. The message is for the user. */
public final class WriteFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WriteFailedException(String message) {
        super(message, null, false, false);
    }
}
