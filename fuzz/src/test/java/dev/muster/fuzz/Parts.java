package dev.muster.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An input as a row of parts, such as the requests of one client. A target adds each part's lengths and checksums itself, so
 * that a mutation is not stopped by the first of them.
 */
public final class Parts {
    private static final String JOINT = "\n--\n";
    private static final int MAX_PARTS = 64;

    private Parts() {}

    public static List<byte[]> split(byte[] input) {
        return Arrays.stream(text(input).split(JOINT, MAX_PARTS))
                .map(Parts::bytes)
                .toList();
    }

    public static byte[] join(List<byte[]> parts) {
        return bytes(parts.stream().map(Parts::text).collect(Collectors.joining(JOINT)));
    }

    public static byte[] of(String... parts) {
        return String.join(JOINT, parts).getBytes(UTF_8);
    }

    /** One character for each byte. */
    public static String text(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    /** The inverse of {@link #text}. */
    public static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    /** A message from protobuf's text format. */
    public static <M extends Message> M message(Class<M> type, String text) {
        try {
            return TextFormat.parse(text, type);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    public static <M extends Message> List<M> messages(Class<M> type, String lines) {
        return lines.lines().map(line -> message(type, line)).toList();
    }
}
