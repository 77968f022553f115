package dev.muster.server.console;

import com.google.protobuf.ByteString;
import dev.muster.access.Action;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.json.JsonObject;
import java.util.HexFormat;
import java.util.function.Supplier;

/** What the browsers of etcd's keys and of the znodes have in common: who may look, and how much one answer holds. */
final class Browsing {
    /** The stores' own users and ACLs do not apply here. */
    static final Guard<Request> GUARD = Guard.administrator(Action.READ);
    /** A longer key or path is listed cut, and with no link, since it may not fit in a URL. */
    static final int MAX_NAME_BYTES = 2048;

    private static final int MAX_PAGE = 100;
    private static final int MAX_VALUE_BYTES = 64 * 1024;

    private Browsing() {}

    static int pageSize(Fields fields) {
        return fields.integer("pageSize", 1, MAX_PAGE, MAX_PAGE);
    }

    /** Not on the event loop: a page may spell 200 KiB of names, and the past of a busy key is a walk over its changes. */
    static void answer(Response response, Supplier<JsonObject> json) {
        response.dataLater(() -> ByteString.copyFromUtf8(json.get().encode()));
    }

    static String name(ByteString whole) {
        return KeyText.of(head(whole, MAX_NAME_BYTES));
    }

    /** Control characters mark a binary format, even where it happens to be UTF-8. */
    static JsonObject value(ByteString whole) {
        ByteString head = head(whole, MAX_VALUE_BYTES);
        String text = head.toStringUtf8();
        boolean readable =
                head.isValidUtf8() && text.chars().noneMatch(c -> c < ' ' && c != '\t' && c != '\n' && c != '\r');
        return JsonObject.of("bytes", head.size())
                .put(readable ? "text" : "hex", readable ? text : HexFormat.of().formatHex(head.toByteArray()));
    }

    /** Cuts no character of UTF-8 in two. */
    private static ByteString head(ByteString bytes, int most) {
        if (bytes.size() <= most) return bytes;
        int end = most;
        while (end > most - 3 && (bytes.byteAt(end) & 0xc0) == 0x80) end--;
        return bytes.substring(0, end);
    }
}
