package dev.muster.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells a key, which is any bytes, as text that can be read, typed and put in a URL. What is not UTF-8 or cannot be seen
 * is written as {@code \xNN}, and so is the backslash. No two keys share a spelling.
 */
final class KeyText {
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\x");
    private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
    private static final Pattern UNSEEN = Pattern.compile("[\\\\\\p{C}\\p{Z}&&[^ ]]|\\A | \\z");

    private KeyText() {}

    static String of(ByteString key) {
        StringBuilder text = new StringBuilder();
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer rest = key.asReadOnlyByteBuffer();
        CharBuffer run = CharBuffer.allocate(key.size());
        while (rest.hasRemaining()) {
            CoderResult end = decoder.reset().decode(rest, run.clear(), true);
            text.append(UNSEEN.matcher(run.flip())
                    .replaceAll(found -> Matcher.quoteReplacement(
                            ESCAPES.formatHex(found.group().getBytes(UTF_8)))));
            if (end.isError()) text.append(ESCAPES.formatHex(new byte[] {rest.get()}));
        }
        return text.toString();
    }

    /** A backslash that begins no escape stands for itself. */
    static ByteString parse(String text) {
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        Matcher escape = ESCAPE.matcher(text);
        int at = 0;
        while (escape.find()) {
            key.writeBytes(text.substring(at, escape.start()).getBytes(UTF_8));
            key.write(HexFormat.fromHexDigits(escape.group(1)));
            at = escape.end();
        }
        key.writeBytes(text.substring(at).getBytes(UTF_8));
        return ByteString.copyFrom(key.toByteArray());
    }
}
