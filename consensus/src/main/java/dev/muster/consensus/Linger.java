package dev.muster.consensus;

import java.time.Duration;

/**
 * Keeps concurrent writers in one batch. Left alone they split into two groups that take turns, each waiting out the
 * other's round, and a round costs much the same whatever it carries. So just after a round, the next waits until as
 * many writes are there as were pending, but never longer than that round took. A lone writer never waits. One thread
 * at a time.
 */
public final class Linger {
    private final long longestNanos;
    private long sentNanos;
    private long untilNanos;
    private int expected;

    public Linger(Duration longest) {
        longestNanos = longest.toNanos();
    }

    public void sent() {
        sentNanos = System.nanoTime();
        expected = 0;
    }

    /** The round has ended, when that many writes were in it or waiting. */
    public void landed(int pending) {
        long now = System.nanoTime();
        untilNanos = now + Math.min(longestNanos, now - sentNanos);
        expected = pending;
    }

    /** For how much longer a batch of that many writes should wait for more; zero if it should go. */
    public long remainingNanos(int waiting) {
        return waiting >= expected ? 0 : Math.max(0, untilNanos - System.nanoTime());
    }
}
