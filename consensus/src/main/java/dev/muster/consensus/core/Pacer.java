package dev.muster.consensus.core;

import dev.muster.consensus.Linger;
import java.time.Duration;

/** Holds a batch back as {@link Linger} says, and wakes its sender afterwards. One thread at a time. */
public final class Pacer {
    private final Linger linger = new Linger(Duration.ofMillis(2));
    private final Threads threads;
    private boolean wakeIsSet;

    public Pacer(Threads threads) {
        this.threads = threads;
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
        long nanos = linger.remainingNanos(waiting);
        if (nanos == 0) return false;
        if (!wakeIsSet) threads.after(nanos, wake);
        wakeIsSet = true;
        return true;
    }
}
