package dev.muster.nacos.wire;

/** The kinds of refusal, with their HTTP status (also the gRPC {@code errorCode}) and their v2 and v3 code. */
public enum Fault {
    MISSING(400, 10000, "parameter missing"),
    INVALID(400, 20002, "parameter validate error"),
    WEIGHT(400, 21001, "weight error"),
    INSTANCE_ERROR(400, 21004, "instance error"),
    SERVICE_EXISTS(400, 21007, "service already exist"),
    NO_SUCH_SERVICE(400, 21008, "service not exist"),
    SERVICE_NOT_EMPTY(400, 21009, "service delete failure"),
    ILLEGAL_NAMESPACE(400, 22000, "illegal namespace"),
    NAMESPACE_EXISTS(400, 22002, "namespace already exist"),
    ILLEGAL_STATE(400, 23000, "illegal state"),
    NO_LOGIN(401, 10001, "access denied"),
    DENIED(403, 10001, "access denied"),
    NOT_FOUND(404, 20004, "resource not found"),
    NO_SUCH_NAMESPACE(404, 22001, "namespace not exist"),
    WRONG_METHOD(405, 30000, "method not allowed"),
    TOO_LARGE(413, 20002, "request too large"),
    TOO_MANY(429, 30000, "too many requests"),
    CONFLICT(500, 20005, "resource conflict"),
    INTERNAL(500, 30000, "server error"),
    UNSUPPORTED(501, 30000, "not supported"),
    UNAVAILABLE(503, 30000, "server error");

    private final int status;
    private final int code;
    private final String title;

    Fault(int status, int code, String title) {
        this.status = status;
        this.code = code;
        this.title = title;
    }

    public int status() {
        return status;
    }

    public int code() {
        return code;
    }

    public String title() {
        return title;
    }

    public Refusal because(String reason) {
        return new Refusal(this, reason);
    }
}
