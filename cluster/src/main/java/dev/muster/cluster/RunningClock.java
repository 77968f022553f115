package dev.muster.cluster;

import java.util.function.LongSupplier;

/**
 * The time for which this process has been able to work, in the unit of its source. A suspension or a long collection counts
 * as one step at most, so that waking up does not expire clients whose messages are waiting in the socket. Any thread may read it.
 */
public final class RunningClock implements LongSupplier {
    private record Reading(long monotonic, long running) {}

    private final LongSupplier monotonic;
    private final long maxStep;
    private volatile Reading last;

    public RunningClock(LongSupplier monotonic, long maxStep) {
        this.monotonic = monotonic;
        this.maxStep = maxStep;
        this.last = new Reading(monotonic.getAsLong(), 0);
    }

    /** One thread at a time calls this, more often than once a step. Returns the time. */
    public long tick() {
        long now = monotonic.getAsLong();
        long running = runningAt(last, now);
        last = new Reading(now, running);
        return running;
    }

    @Override
    public long getAsLong() {
        return runningAt(last, monotonic.getAsLong());
    }

    private long runningAt(Reading since, long now) {
        return since.running + Math.min(now - since.monotonic, maxStep);
    }
}
