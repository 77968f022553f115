package dev.muster.access.login;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Queues password hashing. Sources take turns, so a flood from one delays the others by one hash. Any thread. */
final class HashPool {
    static final int MAX_PER_SOURCE = 1024;
    /** With this many waiting, only a source that has none waiting gets in. */
    static final int CROWDED = 4096;

    private static final int MAX_WAITING = 16_384;

    private final Executor threads;
    private final Map<String, Deque<Runnable>> bySource = new LinkedHashMap<>();
    private int waiting;

    HashPool(Executor threads) {
        this.threads = threads;
    }

    /** Throws {@link LoginException} if there is no room. */
    <T> CompletableFuture<T> submit(String source, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, job -> {
            enqueue(source, job);
            threads.execute(() -> next().run());
        });
    }

    private synchronized void enqueue(String source, Runnable job) {
        Deque<Runnable> own = bySource.get(source);
        if (waiting >= MAX_WAITING || (own != null && (waiting >= CROWDED || own.size() >= MAX_PER_SOURCE))) {
            throw new LoginException(
                    LoginException.Reason.THROTTLED, "too many passwords are waiting to be checked; try again soon");
        }
        bySource.computeIfAbsent(source, same -> new ArrayDeque<>()).add(job);
        waiting++;
    }

    private synchronized Runnable next() {
        Map.Entry<String, Deque<Runnable>> first =
                bySource.entrySet().iterator().next();
        String source = first.getKey();
        Deque<Runnable> own = first.getValue();
        Runnable job = own.remove();
        waiting--;
        bySource.remove(source);
        if (!own.isEmpty()) bySource.put(source, own);
        return job;
    }
}
