package dev.muster.nacos.wire;

import dev.muster.cluster.Daemon;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs the jobs that hold many configs in memory one after another, off the event loops. Any thread. */
public final class Turns {
    private static final int MAX_JOBS = 4;

    private final Semaphore places = new Semaphore(MAX_JOBS);
    private final Executor worker = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> Daemon.thread("muster-archives", task));

    /**
     * The job may block. It keeps its place until it has run and its result is {@code delivered}, so slow readers cannot
     * pile results up. Throws a {@link Refusal} if no place is free.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the outcome.
    public <T> CompletableFuture<T> run(Supplier<T> job, CompletableFuture<?> delivered) {
        if (!places.tryAcquire()) {
            throw Fault.UNAVAILABLE.because(
                    MAX_JOBS + " imports, exports, clones or batch deletions are under way on this node; try again");
        }
        CompletableFuture<T> result = CompletableFuture.supplyAsync(job, worker);
        CompletableFuture.allOf(result, delivered).whenComplete((done, failure) -> places.release());
        return result;
    }
}
