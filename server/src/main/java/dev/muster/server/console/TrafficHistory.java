package dev.muster.server.console;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One node's traffic in the last quarter of an hour, so that the charts are full when the page opens. Any thread. */
public final class TrafficHistory {
    public static final int SAMPLE_MS = 5000;

    static final int MAX_SAMPLES = 180;

    /**
     * The node's counters at one moment. All but {@code connections} only rise.
     *
     * @param timed those of the requests whose time is in {@code busyNanos}: long polls are not
     */
    public record Totals(long atNanos, long requests, long timed, long busyNanos, long pushes, int connections) {}

    private record Sample(double requests, double latencyMs, double pushes, int connections) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private @Nullable Totals last;

    /** Rates come from the time that really passed, so a late timer shows no false peak. */
    public synchronized void add(Totals now) {
        if (last != null) {
            double seconds = (now.atNanos - last.atNanos) / 1e9;
            // After a pause the timer may fire twice in a row.
            if (seconds < 1) return;
            long timed = now.timed - last.timed;
            if (samples.size() == MAX_SAMPLES) samples.removeFirst();
            samples.addLast(new Sample(
                    (now.requests - last.requests) / seconds,
                    timed == 0 ? 0 : (now.busyNanos - last.busyNanos) / 1e6 / timed,
                    (now.pushes - last.pushes) / seconds,
                    now.connections));
        }
        last = now;
    }

    /** The oldest first. */
    synchronized JsonArray toJson() {
        JsonArray json = new JsonArray();
        for (Sample sample : samples) {
            json.add(JsonObject.of(
                    "requests", rounded(sample.requests),
                    "latencyMs", rounded(sample.latencyMs),
                    "pushes", rounded(sample.pushes),
                    "connections", sample.connections));
        }
        return json;
    }

    private static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
