package dev.muster.cluster;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Timestamps that follow the wall clock but never go backwards, and exceed every timestamp seen from another node. A
 * timestamp is milliseconds above a 16-bit counter, and compares as a plain long. Any thread.
 */
public final class HybridClock {
    private static final int COUNTER_BITS = 16;

    private final LongSupplier wallClockMs;
    private final AtomicLong latest = new AtomicLong();

    public HybridClock(LongSupplier wallClockMs) {
        this.wallClockMs = wallClockMs;
    }

    /** A timestamp above all that this clock has returned or observed. */
    public long next() {
        return latest.accumulateAndGet(
                wallClockMs.getAsLong() << COUNTER_BITS, (last, wall) -> Math.max(last + 1, wall));
    }

    public void observe(long timestamp) {
        latest.accumulateAndGet(timestamp, Math::max);
    }

    public static long millis(long timestamp) {
        return timestamp >> COUNTER_BITS;
    }
}
