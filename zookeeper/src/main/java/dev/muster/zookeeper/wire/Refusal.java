package dev.muster.zookeeper.wire;

import java.io.IOException;

/** The request is answered with an error code. It is an everyday result, so it has no stack trace. */
public final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    private final Code code;

    public Refusal(Code code) {
        super(code.name());
        this.code = code;
    }

    /** Any other failure comes from a request that cannot be parsed. */
    public static Code codeOf(IOException failure) {
        return failure instanceof Refusal refusal ? refusal.code : Code.MARSHALLING;
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
