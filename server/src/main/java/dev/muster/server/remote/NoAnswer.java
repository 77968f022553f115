package dev.muster.server.remote;

import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;

/** Words for a failure of the JDK's HTTP client, which leaves the message out of the usual ones. */
public final class NoAnswer {
    private NoAnswer() {}

    public static IOException from(Object server, Exception failure) {
        return new IOException("no answer from " + server + ": " + cause(failure), failure);
    }

    private static String cause(Exception failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof UnresolvedAddressException) return "the name does not resolve";
        }
        if (failure instanceof HttpTimeoutException) return "it timed out";
        return failure instanceof ConnectException ? "the connection failed" : String.valueOf(failure.getMessage());
    }
}
