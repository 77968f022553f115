package dev.muster.acceptance.history;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Records the operations of concurrent clients. Any thread. */
public final class History<I, O> {
    private static final long ORIGIN_NANOS = System.nanoTime();

    private final Queue<Operation<I, O>> operations = new ConcurrentLinkedQueue<>();

    /** Makes the call and times it. A call that throws is not recorded, so the history is then of no use. */
    public Answer<O> record(String key, I input, Supplier<Answer<O>> call) {
        long startNanos = nowNanos();
        Answer<O> answer = call.get();
        operations.add(new Operation<>(key, input, answer, startNanos, nowNanos()));
        return answer;
    }

    /** All histories share this clock, so that they can be read side by side. */
    public static long nowNanos() {
        return System.nanoTime() - ORIGIN_NANOS;
    }

    /** The operations that have ended. Check them only once no write is under way. */
    public List<Operation<I, O>> operations() {
        return List.copyOf(operations);
    }
}
