package dev.muster.consensus.core;

import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log's own threads: a timer that never blocks, and others that exist only while there is blocking work. */
public final class Threads implements Executor {
    private static final Logger logger = LoggerFactory.getLogger(Threads.class);
    private static final long TICK_MS = 100;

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

    private static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Runs a task that may block. Dropped after {@link #stop}. */
    @Override
    public void execute(Runnable task) {
        workers.execute(logged(task));
    }

    /** Runs a task that never blocks, on the timer's thread. */
    public void soon(Runnable task) {
        timer.execute(logged(task));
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

    /** Waits for running tasks, and interrupts none: that would close the files that they write. */
    public void stop() {
        timer.shutdown();
        workers.shutdown();
        try {
            if (!workers.awaitTermination(30, TimeUnit.SECONDS)) logger.warn("A task of the log is still running");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
