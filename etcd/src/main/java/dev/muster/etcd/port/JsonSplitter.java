package dev.muster.etcd.port;

import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a request body into its JSON objects, each as soon as it is whole: a watch sends several, and may never end the body. */
final class JsonSplitter {
    private static final String BLANKS = " \t\r\n\u00ef\u00bb\u00bf";
    private static final int MAX_DEPTH = 200;

    private final Intake.Pending object;
    private int depth;
    private boolean inString;
    private boolean escaped;

    JsonSplitter(Intake intake) {
        object = intake.open();
    }

    /** Between objects it skips white space and a byte order mark, and throws {@link StatusException} for anything else. */
    void feed(byte[] chunk, Consumer<String> objects) {
        int start = 0;
        for (int at = 0; at < chunk.length; at++) {
            char next = (char) (chunk[at] & 0xff);
            if (depth == 0 && next != '{') {
                if (BLANKS.indexOf(next) < 0) throw Status.INVALID_ARGUMENT.because("the body must be a JSON object");
                start = at + 1;
            } else if (inString) {
                inString = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else if (next == '"') {
                inString = true;
            } else if (next == '{' || next == '[') {
                if (++depth > MAX_DEPTH) throw Status.INVALID_ARGUMENT.because("the body is nested too deeply");
            } else if ((next == '}' || next == ']') && --depth == 0) {
                object.add(Arrays.copyOfRange(chunk, start, at + 1), true);
                start = at + 1;
                objects.accept(object.take().toStringUtf8());
            }
        }
        if (start < chunk.length) object.add(Arrays.copyOfRange(chunk, start, chunk.length));
    }

    /** Gives up what has been read of the next object, and says whether there was any. */
    boolean discard() {
        object.take();
        return depth > 0;
    }
}
