package dev.muster.server;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AppenderBase;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps a repeating fault from flooding the log: passes a few warnings of each kind a minute, and counts the rest. Lines
 * below WARN, which record what happened, all pass. Logback calls it under a lock.
 */
final class Repeats extends AppenderBase<ILoggingEvent> {
    static final int LINES_OF_A_KIND = 10;
    static final int MAX_KINDS = 100;

    private static final long PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);
    /** Some libraries put their values in the pattern, so that each line is a kind of its own. */
    private static final String OTHER_KINDS = "various warnings";

    private final Appender<ILoggingEvent> output;
    private final LongSupplier nanoTime;
    private final Map<String, Long> counts = new LinkedHashMap<>();
    private long periodStart;

    Repeats(Appender<ILoggingEvent> output, LongSupplier nanoTime) {
        this.output = output;
        this.nanoTime = nanoTime;
        this.periodStart = nanoTime.getAsLong();
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (nanoTime.getAsLong() - periodStart >= PERIOD_NANOS) endPeriod();
        if (!event.getLevel().isGreaterOrEqual(Level.WARN)) {
            output.doAppend(event);
            return;
        }
        String kind = kind(event);
        long count = counts.merge(kind, 1L, Long::sum);
        if (count <= LINES_OF_A_KIND) output.doAppend(event);
        else if (count == LINES_OF_A_KIND + 1)
            note("For up to a minute, further lines of this kind are only counted: " + kind);
    }

    private String kind(ILoggingEvent event) {
        IThrowableProxy cause = event.getThrowableProxy();
        String kind = event.getMessage() + (cause == null ? "" : " (" + cause.getClassName() + ")");
        return counts.size() < MAX_KINDS || counts.containsKey(kind) ? kind : OTHER_KINDS;
    }

    private void endPeriod() {
        counts.forEach((kind, count) -> {
            if (count > LINES_OF_A_KIND) note("Left out " + (count - LINES_OF_A_KIND) + " lines of this kind: " + kind);
        });
        counts.clear();
        periodStart = nanoTime.getAsLong();
    }

    private void note(String text) {
        LoggingEvent note = new LoggingEvent();
        note.setTimeStamp(System.currentTimeMillis());
        note.setLevel(Level.WARN);
        note.setMessage(text);
        note.setMDCPropertyMap(Map.of());
        output.doAppend(note);
    }
}
