package dev.muster.bench.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Matches writes with the callbacks that report them. Any thread. */
public final class Deliveries {
    /** For each key, the start of every write not yet reported, by revision. */
    private final List<NavigableMap<Long, Long>> pending;

    private final List<Double> millis = new ArrayList<>();

    public Deliveries(int keys) {
        pending = Stream.<NavigableMap<Long, Long>>generate(TreeMap::new)
                .limit(keys)
                .toList();
    }

    public synchronized void expect(int key, long revision, long startNanos) {
        pending.get(key).put(revision, startNanos);
    }

    public synchronized void cancel(int key, long revision) {
        pending.get(key).remove(revision);
    }

    /** A callback also ends the wait of the earlier writes that it overtook. */
    public synchronized void seen(int key, long revision) {
        long now = System.nanoTime();
        var reported = pending.get(key).headMap(revision, true);
        reported.values().forEach(start -> millis.add((now - start) / 1e6));
        reported.clear();
    }

    public synchronized int outstanding() {
        return pending.stream().mapToInt(NavigableMap::size).sum();
    }

    /** The latencies since the last call. */
    public synchronized double[] takeMillis() {
        double[] taken = millis.stream().mapToDouble(Double::doubleValue).toArray();
        millis.clear();
        return taken;
    }
}
