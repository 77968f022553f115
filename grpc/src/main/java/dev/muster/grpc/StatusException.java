package dev.muster.grpc;

import static java.util.Objects.requireNonNull;

/** Ends a request with a gRPC status. The reason is for the client. */
public class StatusException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Status status;

    StatusException(Status status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    public Status status() {
        return status;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
