package dev.muster.bench.nacos;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads the gRPC messages that a server pushes without holding them: a thousand subscribers, each part of the way
 * through a list of megabytes, would leave the benchmark collecting garbage.
 */
final class PushStream {
    static final int PREFIX_BYTES = 5;

    /** The revision that {@link Push#marked} counts. */
    static final long MARKED_REVISION = 2;

    private static final String MARK = Fixtures.REVISION + "\":\"" + MARKED_REVISION + "\"";
    private static final String REQUEST_ID = "requestId\":\"";
    private static final List<String> TYPES =
            List.of("SetupAck", "NotifySubscriber", "ConfigChangeNotify", "ClientDetection");

    /** Longer than anything that is searched for, which may span two pieces. */
    private static final int OVERLAP = 100;

    private final Consumer<Push> handler;
    private int prefixRead;
    private int length;
    private int remaining;
    private String carried = "";
    private String type = "";
    private String requestId = "";
    private int marked;

    /** The type lacks its "Request", and is empty if unknown. */
    record Push(String type, String requestId, int bytes, int marked) {}

    PushStream(Consumer<Push> handler) {
        this.handler = handler;
    }

    /** How many instances of a list have the marked revision. */
    static int marked(String json) {
        return Fixtures.occurrences(json, MARK);
    }

    void read(Buffer data) {
        int at = 0;
        while (at < data.length()) {
            if (prefixRead < PREFIX_BYTES) {
                // The compression flag comes first and is shifted out.
                length = length << 8 | data.getUnsignedByte(at++);
                remaining = length;
                prefixRead++;
                continue;
            }
            int count = Math.min(remaining, data.length() - at);
            scan(new String(data.getBytes(at, at + count), ISO_8859_1));
            at += count;
            remaining -= count;
            if (remaining == 0) {
                handler.accept(new Push(type, requestId, length, marked));
                prefixRead = 0;
                marked = 0;
                carried = "";
                type = "";
                requestId = "";
            }
        }
    }

    private void scan(String piece) {
        String text = carried.concat(piece);
        marked += marked(text) - marked(carried);
        if (type.isEmpty()) {
            type = TYPES.stream().filter(text::contains).findFirst().orElse("");
        }
        int name = requestId.isEmpty() ? text.indexOf(REQUEST_ID) : -1;
        int end = name < 0 ? -1 : text.indexOf('"', name + REQUEST_ID.length());
        if (end >= 0) {
            requestId = text.substring(name + REQUEST_ID.length(), end);
        }
        carried = text.substring(Math.max(0, text.length() - OVERLAP));
    }
}
