package dev.muster.server.remote;

import dev.muster.nacos.wire.Fault;
import java.io.IOException;

/** A server has answered with an error. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final int code;

    RefusedException(int status, int code, String reason) {
        super(reason);
        this.status = status;
        this.code = code;
    }

    public int status() {
        return status;
    }

    /** That of the v2 and v3 envelope; -1 if there was none. */
    public int code() {
        return code;
    }

    /** Nacos answers 501 for a route that it lacks, and Muster 404. */
    public boolean lacksRoute() {
        return status == 404 || status == 501;
    }

    /** Whether the config or service that was asked about does not exist. */
    public boolean isMissing() {
        return status == 404 || code == Fault.NO_SUCH_SERVICE.code();
    }

    public boolean isDenied() {
        return status == 401 || status == 403;
    }
}
