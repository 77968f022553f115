package dev.muster.nacos.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Refusal;
import io.netty.handler.codec.http.HttpUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;

/** Reads the parameters of a request from its query and its form. Text that does not decode is refused, never mended. */
final class Parameters {
    static final int MAX_COUNT = 1000;

    /** The one list that Nacos takes as a repeated parameter, which is how many HTTP libraries send a list. */
    private static final String IDS = "ids";

    private Parameters() {}

    static boolean isMultipart(HttpServerRequest request) {
        return hasType(request, "multipart/form-data");
    }

    /** The first value of a name counts, and the query comes before the form. */
    static Fields read(HttpServerRequest request, ByteString body) {
        Map<String, String> values = new HashMap<>();
        String query = request.query();
        if (query != null) decode(query.getBytes(ISO_8859_1), UTF_8, values);
        if (body.isEmpty()) return new Fields(values);
        if (hasType(request, "application/x-www-form-urlencoded")) {
            decode(body.toByteArray(), HttpUtil.getCharset(request.getHeader(HttpHeaders.CONTENT_TYPE), UTF_8), values);
        } else if (isMultipart(request)) {
            for (Map.Entry<String, String> part : request.formAttributes()) {
                // The multipart decoder has put this character in the place of bytes that it could not read.
                if (part.getValue().indexOf('\uFFFD') >= 0) throw undecodable(part.getKey(), UTF_8);
                values.putIfAbsent(part.getKey(), part.getValue());
            }
        } else {
            // Some routes read such a body themselves, and some clients send one beside a complete query.
            return new Fields(
                    values,
                    "; parameters go in the query or in a form, but the body has the Content-Type "
                            + Refusal.quote(String.valueOf(request.getHeader(HttpHeaders.CONTENT_TYPE))));
        }
        return new Fields(values);
    }

    /** Unescapes in place. The libraries' decoders take strings, and would hold a large form in memory several times. */
    static void decode(byte[] form, Charset charset, Map<String, String> values) {
        StringJoiner ids = null;
        for (int start = 0, end, count = 0; start < form.length; start = end + 1) {
            if (++count > MAX_COUNT)
                throw Fault.INVALID.because("the request has more than " + MAX_COUNT + " parameters");
            end = find('&', form, start, form.length);
            int joint = find('=', form, start, end);
            if (joint == start || joint == end) continue;
            String name = unescape("a parameter's name", form, start, joint, charset);
            String value = unescape(name, form, joint + 1, end, charset);
            if (name.equals(IDS)) ids = (ids == null ? new StringJoiner(",") : ids).add(value);
            else values.putIfAbsent(name, value);
        }
        if (ids != null) values.putIfAbsent(IDS, ids.toString());
    }

    private static int find(char wanted, byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != wanted) at++;
        return at;
    }

    private static String unescape(String name, byte[] form, int from, int to, Charset charset) {
        int length = 0;
        for (int at = from; at < to; at++) {
            byte next = form[at] == '+' ? (byte) ' ' : form[at];
            if (next == '%') {
                if (at + 2 >= to
                        || !HexFormat.isHexDigit(form[at + 1] & 0xFF)
                        || !HexFormat.isHexDigit(form[at + 2] & 0xFF)) {
                    throw Fault.INVALID.because(
                            Refusal.quote(name) + " has a % that two hex digits do not follow; send a % as %25");
                }
                next = (byte) (HexFormat.fromHexDigit(form[at + 1]) << 4 | HexFormat.fromHexDigit(form[at + 2]));
                at += 2;
            }
            form[from + length++] = next;
        }
        if (length > ConfigRequests.MAX_CONTENT_BYTES) {
            throw Fault.TOO_LARGE.because(Refusal.quote(name) + " has " + length + " bytes; the limit is "
                    + ConfigRequests.MAX_CONTENT_BYTES);
        }
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(form, from, length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw undecodable(name, charset);
        }
    }

    private static Refusal undecodable(String name, Charset charset) {
        return Fault.INVALID.because(Refusal.quote(name) + " is not " + charset + " text");
    }

    private static boolean hasType(HttpServerRequest request, String type) {
        String contentType = request.getHeader(HttpHeaders.CONTENT_TYPE);
        return contentType != null && contentType.regionMatches(true, 0, type, 0, type.length());
    }
}
