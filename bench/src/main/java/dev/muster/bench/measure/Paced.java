package dev.muster.bench.measure;

import java.util.concurrent.locks.LockSupport;

/** Calls at a steady rate. Each is told when it was due, so that a stall counts against all the calls that it holds up. */
public final class Paced {
    private Paced() {}

    /** It blocks, on the thread {@code number % threads}. */
    @FunctionalInterface
    public interface Call {
        void make(int number, long dueNanos) throws Exception;
    }

    /** Returns when all have been made. */
    public static void run(int threads, int perSecond, int count, Call call) {
        // A collection in the benchmark would pass for a stall of the server.
        System.gc();
        long start = System.nanoTime() + 100_000_000;
        Workers.once(threads, thread -> {
            for (int i = thread; i < count; i += threads) {
                long due = start + i * 1_000_000_000L / perSecond;
                while (System.nanoTime() - due < 0) LockSupport.parkNanos(due - System.nanoTime());
                call.make(i, due);
            }
            return true;
        });
    }
}
