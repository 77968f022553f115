package dev.muster.naming;

import java.util.function.LongSupplier;

/**
 * Milliseconds for which this process has been able to work. A suspension or a long collection counts as one second at
 * most, so that waking up does not expire clients whose messages are waiting in the socket. Any thread may read it.
 */
public final class RunningClock implements LongSupplier {
    private static final long MAX_STEP_MS = 1000;

    private record Reading(long monotonicMs, long runningMs) {
        long runningMsAt(long laterMs) {
            return runningMs + Math.min(laterMs - monotonicMs, MAX_STEP_MS);
        }
    }

    private final LongSupplier monotonicMs;
    private volatile Reading last;

    public RunningClock(LongSupplier monotonicMs) {
        this.monotonicMs = monotonicMs;
        this.last = new Reading(monotonicMs.getAsLong(), 0);
    }

    /** One thread calls this several times a second. */
    public void tick() {
        long now = monotonicMs.getAsLong();
        last = new Reading(now, last.runningMsAt(now));
    }

    @Override
    public long getAsLong() {
        return last.runningMsAt(monotonicMs.getAsLong());
    }
}
