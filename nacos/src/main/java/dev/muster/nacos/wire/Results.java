package dev.muster.nacos.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** The members that say how a gRPC request went. The v3 client route for configs repeats them. */
public final class Results {
    private static final int SUCCEEDED = 200;
    private static final int FAILED = 500;

    private Results() {}

    public static void succeeded(JsonGenerator out) throws IOException {
        write(out, SUCCEEDED, 0);
    }

    public static void failed(JsonGenerator out, int errorCode, String reason) throws IOException {
        write(out, FAILED, errorCode);
        out.writeStringField("message", reason);
    }

    /** Reads a client's answer to a push. */
    public static boolean isSuccess(Fields answer) {
        return answer.number("resultCode", SUCCEEDED) == SUCCEEDED;
    }

    private static void write(JsonGenerator out, int resultCode, int errorCode) throws IOException {
        out.writeNumberField("resultCode", resultCode);
        out.writeNumberField("errorCode", errorCode);
        out.writeBooleanField("success", resultCode == SUCCEEDED);
    }
}
