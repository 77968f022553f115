package dev.muster.consensus.core;

import java.util.concurrent.TimeUnit;

/**
 * Keeps concurrent writers in one batch. Left alone they split into two groups that take turns, each waiting out the
 * other's round, and a round costs a cluster the same whatever it carries. So just after a round, the next waits until
 * as many commands are there as were pending, but never longer than that round took, nor than two milliseconds. A lone
 * writer never waits. One thread at a time.
 */
public final class Pacer {
    private static final long LONGEST_HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final Threads threads;
    private final boolean enabled;
    private long sentNanos;
    private long holdUntilNanos;
    private int expected;
    private boolean wakeIsSet;

    /** On a standalone node a round costs less than the timer would. */
    public Pacer(Threads threads, boolean enabled) {
        this.threads = threads;
        this.enabled = enabled;
    }

    void sent() {
        sentNanos = System.nanoTime();
        expected = 0;
    }

    /** A batch has applied, when that many commands were in it or waiting. */
    void landed(int pending) {
        long now = System.nanoTime();
        holdUntilNanos = now + Math.min(LONGEST_HOLD_NANOS, now - sentNanos);
        expected = pending;
        wakeIsSet = false;
    }

    /** Whether the next batch should wait for more commands. If so, {@code wake} runs when it no longer should. */
    boolean holds(int waiting, Runnable wake) {
        long now = System.nanoTime();
        if (!enabled || waiting >= expected || now - holdUntilNanos >= 0) return false;
        if (!wakeIsSet) threads.after(holdUntilNanos - now, wake);
        wakeIsSet = true;
        return true;
    }
}
