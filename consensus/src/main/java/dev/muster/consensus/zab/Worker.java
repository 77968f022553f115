package dev.muster.consensus.zab;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that repeats one job for a node, and sleeps while there is nothing to do. A failure of the job is the node's. */
final class Worker {
    interface Job {
        /** Returns whether there was anything to do. */
        boolean run() throws IOException;
    }

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    /** A lock that the job waits for may use up the thread's permit, so a wake-up is kept here too. */
    private final AtomicBoolean woken = new AtomicBoolean();

    private volatile @Nullable Thread thread;

    /** The thread ends when the gate is closed and the job has nothing to do. */
    void start(Gate gate, Executor background, Job job) {
        background.execute(() -> {
            thread = Thread.currentThread();
            try {
                for (boolean open = true; open; ) {
                    open = !gate.isClosed();
                    while (job.run()) {}
                    while (open && !woken.getAndSet(false)) LockSupport.park(this);
                }
            } catch (IOException | RuntimeException | Error e) {
                gate.fail(e);
            } finally {
                ended.complete(true);
            }
        });
    }

    /** Any thread; never blocks. */
    void wake() {
        if (!woken.getAndSet(true)) LockSupport.unpark(thread);
    }

    /** Blocks. The gate must be closed. */
    void finish() {
        wake();
        ended.join();
    }
}
