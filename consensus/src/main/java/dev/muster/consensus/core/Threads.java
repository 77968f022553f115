package dev.muster.consensus.core;

import dev.muster.cluster.Daemon;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log's own threads: a timer that never blocks, and others that exist only while there is blocking work. */
public final class Threads implements Executor {
    private static final Logger logger = LoggerFactory.getLogger(Threads.class);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long TICK_MS = 100;
    private static final int MAX_ORDERED_TASKS = 4096;

    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, named("muster-log-timer"), new ThreadPoolExecutor.DiscardPolicy());
    /** Bounded by its callers, each of which has at most a few tasks under way. */
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            named("muster-log-worker"),
            new ThreadPoolExecutor.DiscardPolicy());

    private final ThreadPoolExecutor ordered = new ThreadPoolExecutor(
            0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(MAX_ORDERED_TASKS), named("muster-log-peers"));

    private static ThreadFactory named(String name) {
        return task -> Daemon.thread(name, task);
    }

    /** Runs a task that may block. Dropped after {@link #stop}. */
    @Override
    public void execute(Runnable task) {
        workers.execute(logged(task));
    }

    /** Runs tasks that block briefly, in order. Throws {@link RejectedExecutionException} when too many wait. */
    public void inOrder(Runnable task) {
        ordered.execute(logged(task));
    }

    /** Runs a task that never blocks. */
    public void after(long nanos, Runnable task) {
        var unused = timer.schedule(logged(task), nanos, TimeUnit.NANOSECONDS);
    }

    public void everyTick(Runnable task) {
        var unused = timer.scheduleWithFixedDelay(logged(task), TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                logger.error("A task of the log failed", e);
            }
        };
    }

    /** Blocks until the condition holds, for at most that long. Returns whether it does. */
    public static boolean waitFor(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0 || Thread.currentThread().isInterrupted()) return false;
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }

    /** Waits for running tasks, and interrupts none: that would close the files that they write. */
    public void stop() {
        timer.shutdown();
        ordered.shutdown();
        workers.shutdown();
        try {
            if (!workers.awaitTermination(30, TimeUnit.SECONDS)) logger.warn("A task of the log is still running");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
