package dev.muster.consensus.core;

import dev.muster.consensus.Linger;
import java.time.Duration;

/** Holds a batch back as {@link Linger} says, and wakes its sender afterwards. One thread at a time. */
public final class Pacer {
    private final Linger linger = new Linger(Duration.ofMillis(2));
    private final Threads threads;
    private final boolean enabled;
    private boolean wakeIsSet;

    /** On a standalone node a round costs less than the timer would. */
    public Pacer(Threads threads, boolean enabled) {
        this.threads = threads;
        this.enabled = enabled;
    }

    void sent() {
        linger.sent();
    }

    /** A batch has applied, when that many commands were in it or waiting. */
    void landed(int pending) {
        linger.landed(pending);
        wakeIsSet = false;
    }

    /** Whether the next batch should wait for more commands. If so, {@code wake} runs when it no longer should. */
    boolean holds(int waiting, Runnable wake) {
        long nanos = enabled ? linger.remainingNanos(waiting) : 0;
        if (nanos == 0) return false;
        if (!wakeIsSet) threads.after(nanos, wake);
        wakeIsSet = true;
        return true;
    }
}
