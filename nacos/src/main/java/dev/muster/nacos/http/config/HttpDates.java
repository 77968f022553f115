package dev.muster.nacos.http.config;

import io.netty.handler.codec.DateFormatter;
import io.vertx.core.http.HttpHeaders;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Remembers formatted dates, because the same configs are read again and again. For one thread. */
final class HttpDates {
    private static final int SLOTS = 1024;

    private final long[] seconds = new long[SLOTS];
    private final @Nullable CharSequence[] texts = new CharSequence[SLOTS];

    @SuppressWarnings("JavaUtilDate") // Netty's formatter takes nothing else.
    CharSequence format(long timeMs) {
        long second = Math.floorDiv(timeMs, 1000);
        int slot = Math.floorMod(second, SLOTS);
        CharSequence text = texts[slot];
        if (text == null || seconds[slot] != second) {
            text = HttpHeaders.createOptimized(DateFormatter.format(new Date(timeMs)));
            texts[slot] = text;
            seconds[slot] = second;
        }
        return text;
    }
}
