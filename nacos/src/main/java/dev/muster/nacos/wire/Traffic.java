package dev.muster.nacos.wire;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts and times the requests that have been answered. Any thread. */
public final class Traffic {
    private static final long[] BOUNDS = {
        50_000,
        100_000,
        250_000,
        1_000_000,
        2_500_000,
        10_000_000,
        25_000_000,
        100_000_000,
        250_000_000,
        1_000_000_000,
        2_500_000_000L,
        10_000_000_000L
    };

    /** The upper bounds of the buckets of a {@link Reading}. One more bucket follows, for all that is slower. */
    public static final List<Long> BOUNDS_NANOS = Arrays.stream(BOUNDS).boxed().toList();

    /** These wait for a change on purpose, so their time says nothing about the node. */
    private static final Set<String> HELD = Set.of("POST /v1/cs/configs/listener", "GET /v3/admin/ns/service/watch");

    private final Map<String, Operation> operations = new ConcurrentHashMap<>();

    /**
     * Counts since the node started. No figure is ever lower than in an earlier reading.
     *
     * @param buckets how many requests took a time in each range; not cumulative
     * @param nanos the time of those requests together
     * @param refused requests answered with any error, a missing config included, other than {@code unavailable}
     * @param unavailable those that the node could not serve at the time
     */
    @SuppressWarnings("ArrayRecordComponent") // Readings are not compared, and each has an array of its own.
    public record Reading(long[] buckets, long nanos, long ok, long refused, long unavailable) {
        public long requests() {
            return ok + refused + unavailable;
        }

        /** How many requests the buckets hold: all but those that were held on purpose. */
        public long timed() {
            return Arrays.stream(buckets).sum();
        }

        private Reading plus(Reading other) {
            long[] sums = new long[buckets.length];
            Arrays.setAll(sums, bucket -> buckets[bucket] + other.buckets[bucket]);
            return new Reading(
                    sums, nanos + other.nanos, ok + other.ok, refused + other.refused, unavailable + other.unavailable);
        }
    }

    /** The counters of one route or request type. Look them up once, not for each request. */
    public static final class Operation {
        private final boolean timed;
        private final LongAdder[] buckets = new LongAdder[BOUNDS.length + 1];
        private final LongAdder nanos = new LongAdder();
        private final LongAdder ok = new LongAdder();
        private final LongAdder refused = new LongAdder();
        private final LongAdder unavailable = new LongAdder();

        private Operation(boolean timed) {
            this.timed = timed;
            for (int bucket = 0; bucket < buckets.length; bucket++) buckets[bucket] = new LongAdder();
        }

        /** The status is as in HTTP. */
        public void finished(long startedNanos, int status) {
            (status == 200 ? ok : status == Fault.UNAVAILABLE.status() ? unavailable : refused).increment();
            if (!timed) return;
            long took = System.nanoTime() - startedNanos;
            int bucket = 0;
            while (bucket < BOUNDS.length && took > BOUNDS[bucket]) bucket++;
            buckets[bucket].increment();
            nanos.add(took);
        }

        private Reading read() {
            long[] counts = new long[buckets.length];
            Arrays.setAll(counts, bucket -> buckets[bucket].sum());
            return new Reading(counts, nanos.sum(), ok.sum(), refused.sum(), unavailable.sum());
        }
    }

    /** The name is never a client's text, so that their number is bounded. */
    public Operation operation(String name) {
        Operation known = operations.get(name);
        return known != null ? known : operations.computeIfAbsent(name, same -> new Operation(!HELD.contains(same)));
    }

    /** The operations that have been asked for, by name. */
    public SortedMap<String, Reading> used() {
        SortedMap<String, Reading> used = new TreeMap<>();
        operations.forEach((name, operation) -> {
            Reading reading = operation.read();
            if (reading.requests() > 0) used.put(name, reading);
        });
        return used;
    }

    public Reading totals() {
        return used().values().stream().reduce(new Reading(new long[BOUNDS.length + 1], 0, 0, 0, 0), Reading::plus);
    }
}
