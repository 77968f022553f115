package dev.muster.sql;

import dev.muster.config.ConfigKey;
import dev.muster.consensus.Linger;
import dev.muster.consensus.WriteFailedException;
import dev.muster.sql.tables.Edit;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The writes that wait for the database, in order. Any thread. */
final class WriteQueue {
    private static final int MAX_WRITES = 10_000;
    private static final long MAX_BYTES = 64 << 20;
    private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final Duration LONGEST_LINGER = Duration.ofMillis(10);
    private static final int BATCH_KEYS = 200;
    private static final long BATCH_BYTES = 4 << 20;

    record Job<T>(Write<T> write, CompletableFuture<T> result, long queuedAtNanos) {
        /** Decides the write, and returns what gives its answer once the transaction has committed. */
        Runnable decide(Edit edit) throws SQLException {
            try {
                T value = edit.attempt(write.action());
                return () -> result.complete(value);
            } catch (RuntimeException refusal) {
                return () -> result.completeExceptionally(refusal);
            }
        }

        /** Its client has given up, and may have published something newer elsewhere. */
        boolean isStale() {
            return System.nanoTime() - queuedAtNanos > MAX_WAIT_NANOS;
        }

        void fail(String why) {
            result.completeExceptionally(new WriteFailedException(why));
        }
    }

    private final Deque<Job<?>> jobs = new ArrayDeque<>();
    private final Linger linger = new Linger(LONGEST_LINGER);
    private long bytes;
    /** The size of the last batch, unless it left writes behind. */
    private int taken;

    private boolean closed;

    synchronized <T> CompletableFuture<T> add(Write<T> write) {
        Job<T> job = new Job<>(write, new CompletableFuture<>(), System.nanoTime());
        if (closed) {
            job.fail("nothing was written: this node is stopping");
        } else if (jobs.size() >= MAX_WRITES || bytes >= MAX_BYTES) {
            job.fail("nothing was written: too many writes are waiting for the database");
        } else {
            jobs.add(job);
            bytes += write.bytes();
            if (linger.remainingNanos(jobs.size()) == 0) notifyAll();
        }
        return job.result;
    }

    /**
     * Waits for a write, and takes with it those right behind that can share its transaction. A transaction costs every
     * node far more than a write in it, so concurrent writers get a moment to come back.
     */
    synchronized List<Job<?>> take() throws InterruptedException {
        for (long nanos; (nanos = linger.remainingNanos(jobs.size())) > 0; )
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        while (jobs.isEmpty()) wait();
        List<Job<?>> batch = new ArrayList<>();
        Set<ConfigKey> keys = new HashSet<>();
        long batchBytes = 0;
        while (!jobs.isEmpty()) {
            Write<?> next = jobs.element().write;
            boolean fits = !next.isOfTables()
                    && keys.size() + next.keys().size() <= BATCH_KEYS
                    && batchBytes + next.bytes() <= BATCH_BYTES
                    && Collections.disjoint(keys, next.keys());
            if (!fits && !batch.isEmpty()) break;
            batch.add(jobs.remove());
            keys.addAll(next.keys());
            batchBytes += next.bytes();
            if (!fits) break;
        }
        bytes -= batchBytes;
        linger.sent();
        taken = jobs.isEmpty() ? batch.size() : 0;
        return batch;
    }

    /** Call before the last batch is answered: whoever is waiting then is not one of its writers come back. */
    synchronized void countWriters() {
        linger.landed(taken == 0 ? 0 : Math.min(BATCH_KEYS, taken + jobs.size()));
    }

    synchronized void close() {
        closed = true;
        while (!jobs.isEmpty()) jobs.remove().fail("nothing was written: this node is stopping");
    }
}
