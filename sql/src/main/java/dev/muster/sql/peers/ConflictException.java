package dev.muster.sql.peers;

import java.io.IOException;

/** This node must not keep its configs where it is told to. The message is for the operator. */
public final class ConflictException extends IOException {
    private static final long serialVersionUID = 1;

    ConflictException(String message) {
        super(message);
    }
}
