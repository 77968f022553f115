package dev.muster.acceptance.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Repeats steps, each on a thread of its own. What a step throws ends its loop. One thread controls it. */
public final class Loops implements AutoCloseable {
    public interface Step {
        void take() throws Exception;
    }

    public interface Round {
        void take(int number) throws Exception;
    }

    private final List<CompletableFuture<Void>> running = new ArrayList<>();
    private volatile boolean closed;

    /** One loop, whose rounds count from 0 and have a pause after each. */
    public static Loops every(Duration pause, Round round) {
        var loops = new Loops();
        var number = new AtomicInteger();
        loops.repeat(() -> {
            round.take(number.getAndIncrement());
            Thread.sleep(pause.toMillis());
        });
        return loops;
    }

    public void repeat(Step step) {
        var end = new CompletableFuture<Void>();
        var thread = new Thread(() -> {
            try {
                while (!closed) step.take();
                end.complete(null);
            } catch (Throwable e) {
                end.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        running.add(end);
    }

    /** Throws what a step has thrown so far. */
    public void assertRunning() {
        running.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    }

    /** Waits for the steps that are under way. Only the first call throws what a step has thrown. */
    @Override
    public void close() {
        closed = true;
        var all = CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new));
        running.clear();
        all.join();
    }
}
