package dev.muster.bench.servers;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waiting with a limit. */
public final class Await {
    private Await() {}

    /** An exception from the condition means "not yet"; the last one explains the timeout. */
    public static void until(String what, Duration limit, Duration every, Callable<Boolean> condition)
            throws InterruptedException, TimeoutException {
        long start = System.nanoTime();
        String reason = "";
        while (System.nanoTime() - start < limit.toNanos()) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (Exception e) {
                reason = ": " + e;
            }
            Thread.sleep(every.toMillis());
        }
        throw new TimeoutException("waited " + limit.toSeconds() + " s for " + what + reason);
    }

    /** Throws if the stage fails, or takes two minutes. */
    public static <T> T result(CompletionStage<T> stage) {
        return result(stage, Duration.ofMinutes(2));
    }

    public static <T> T result(CompletionStage<T> stage, Duration limit) {
        return stage.toCompletableFuture()
                .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    public static void until(String what, Callable<Boolean> condition) throws InterruptedException, TimeoutException {
        until(what, Duration.ofSeconds(60), Duration.ofMillis(20), condition);
    }
}
