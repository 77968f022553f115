package dev.muster.cluster;

import java.util.concurrent.CompletionException;

public final class Failures {
    private Failures() {}

    /** A future hands on its own failure as it is, and that of an earlier stage wrapped. */
    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }
}
