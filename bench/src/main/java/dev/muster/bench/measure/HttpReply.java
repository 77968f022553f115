package dev.muster.bench.measure;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 reply, one character for each byte.
 *
 * @param last whether the server will close the connection
 */
record HttpReply(boolean ok, boolean last, String body) {
    private static final String LENGTH = "\r\ncontent-length:";

    /** Null until the reply is whole. A reply with no length is taken to be chunked. */
    static @Nullable HttpReply parse(String received) {
        int blankLine = received.indexOf("\r\n\r\n");
        if (blankLine < 0) {
            return null;
        }
        int start = blankLine + 4;
        String head = received.substring(0, start).toLowerCase(Locale.ROOT);
        int header = head.indexOf(LENGTH);
        String body;
        if (header < 0) {
            body = dechunk(received, start);
        } else {
            int value = header + LENGTH.length();
            int length = Integer.parseInt(
                    head.substring(value, head.indexOf('\r', value)).strip());
            body = received.length() < start + length ? null : received.substring(start);
        }
        return body == null
                ? null
                : new HttpReply(head.startsWith("http/1.1 200"), head.contains("\r\nconnection: close"), body);
    }

    private static @Nullable String dechunk(String received, int start) {
        var body = new StringBuilder();
        int at = start;
        for (int line = received.indexOf("\r\n", at); line >= 0; line = received.indexOf("\r\n", at)) {
            int size = Integer.parseInt(received, at, line, 16);
            at = line + 2 + size + 2;
            if (at > received.length()) {
                return null;
            }
            if (size == 0) {
                return body.toString();
            }
            body.append(received, line + 2, at - 2);
        }
        return null;
    }
}
