package dev.muster.nacos.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Refusal;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;

/** Reads the parameters of a request from its query and its form. Text that does not decode is refused, never mended. */
final class Parameters {
    static final int MAX_COUNT = 1000;

    private Parameters() {}

    static boolean isMultipart(HttpServerRequest request) {
        return hasType(request, "multipart/form-data");
    }

    /** The first value of a name counts, and the query comes before the form. */
    static Fields read(HttpServerRequest request, ByteString body) {
        Map<String, String> values = new HashMap<>();
        String query = request.query();
        if (query != null) decode(query, UTF_8, values);
        if (body.isEmpty()) return new Fields(values);
        if (hasType(request, "application/x-www-form-urlencoded")) {
            decode(
                    body.toString(ISO_8859_1),
                    HttpUtil.getCharset(request.getHeader(HttpHeaders.CONTENT_TYPE), UTF_8),
                    values);
        } else if (isMultipart(request)) {
            for (Map.Entry<String, String> part : request.formAttributes()) {
                // The multipart decoder has put this character in the place of bytes that it could not read.
                if (part.getValue().indexOf('\uFFFD') >= 0) throw undecodable(part.getKey(), UTF_8);
                values.putIfAbsent(part.getKey(), part.getValue());
            }
        }
        return new Fields(values);
    }

    /** @param form one character for each byte that was sent */
    static void decode(String form, Charset charset, Map<String, String> values) {
        String[] pairs = form.split("&", MAX_COUNT + 1);
        if (pairs.length > MAX_COUNT)
            throw Fault.INVALID.because("the request has more than " + MAX_COUNT + " parameters");
        for (String pair : pairs) {
            int joint = pair.indexOf('=');
            if (joint <= 0) continue;
            String name = pair.substring(0, joint);
            values.putIfAbsent(unescape(name, name, charset), unescape(name, pair.substring(joint + 1), charset));
        }
    }

    private static String unescape(String name, String escaped, Charset charset) {
        try {
            byte[] bytes =
                    QueryStringDecoder.decodeComponent(escaped, ISO_8859_1).getBytes(ISO_8859_1);
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IllegalArgumentException e) {
            throw Fault.INVALID.because(
                    Refusal.quote(name) + " has a % that two hex digits do not follow; send a % as %25");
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
