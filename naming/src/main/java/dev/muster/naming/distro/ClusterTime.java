package dev.muster.naming.distro;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * A time of day that never goes backwards, on one node or from one node to the next: it follows the fastest wall clock
 * that the cluster has seen, and runs on by the monotonic clock when that node is gone. Any thread.
 */
final class ClusterTime implements LongSupplier {
    private final LongSupplier wallMs;
    private final LongSupplier monotonicMs;
    private final AtomicLong leadMs = new AtomicLong(Long.MIN_VALUE);

    ClusterTime(LongSupplier wallMs, LongSupplier monotonicMs) {
        this.wallMs = wallMs;
        this.monotonicMs = monotonicMs;
    }

    @Override
    public long getAsLong() {
        return advanceTo(wallMs.getAsLong());
    }

    void observe(long peersTimeMs) {
        // Both readings are rounded down; without the allowance two nodes would push each other ever further ahead.
        advanceTo(peersTimeMs - 1);
    }

    private long advanceTo(long timeMs) {
        long now = monotonicMs.getAsLong();
        long lead = leadMs.get();
        return now + (timeMs - now <= lead ? lead : leadMs.accumulateAndGet(timeMs - now, Math::max));
    }
}
