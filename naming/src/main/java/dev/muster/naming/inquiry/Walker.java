package dev.muster.naming.inquiry;

import dev.muster.naming.NamingException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Runs what walks many services or instances, away from the event loops. It has two threads, and those only while it is
 * used, so that listings can take neither the CPU nor the heap from clients. A task that finds the queue full is
 * refused with {@link NamingException}.
 */
public final class Walker implements Executor, AutoCloseable {
    private static final int THREADS = 2;
    private static final int MAX_WAITING = 10_000;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MAX_WAITING),
            task -> new Thread(task, "muster-naming-walker"),
            (task, pool) -> {
                throw new NamingException(
                        NamingException.Reason.FULL,
                        pool.isShutdown() ? "the node is stopping" : "too many listings are waiting; try again");
            });

    public Walker() {
        threads.allowCoreThreadTimeOut(true);
    }

    public <T> CompletableFuture<T> walk(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, this);
    }

    @Override
    public void execute(Runnable task) {
        threads.execute(task);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
