package dev.muster.etcd.duty;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Says what to compact under a {@link Retention}. Every node follows it, so that a new leader need not begin again. */
final class Compactor {
    /** etcd's. A watcher that resumes has that long, however few revisions are kept. */
    private static final Duration REVISION_INTERVAL = Duration.ofMinutes(5);

    private static final int SAMPLES_PER_PERIOD = 10;

    private record Sample(long nanos, long revision) {}

    private final Retention retention;
    private final long intervalNanos;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private long sampledNanos;

    Compactor(Retention retention, long nowNanos) {
        this.retention = retention;
        intervalNanos = retention.period().isZero()
                ? REVISION_INTERVAL.toNanos()
                : retention.period().toNanos() / SAMPLES_PER_PERIOD;
        sampledNanos = nowNanos;
    }

    /** The lowest revision to keep, or zero if nothing is due. */
    long due(long nowNanos, long revision) {
        if (nowNanos - sampledNanos < intervalNanos) return 0;
        sampledNanos = nowNanos;
        if (retention.period().isZero())
            return retention.revisions() == 0 ? 0 : Math.max(0, revision - retention.revisions());
        samples.add(new Sample(nowNanos, revision));
        long lowest = 0;
        while (nowNanos - samples.element().nanos >= retention.period().toNanos()) lowest = samples.remove().revision;
        return lowest;
    }
}
