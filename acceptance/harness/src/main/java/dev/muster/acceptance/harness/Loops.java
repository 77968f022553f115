package dev.muster.acceptance.history;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Repeats steps, each on a thread of its own. What a step throws ends its loop. One thread controls it. */
public final class Loops implements AutoCloseable {
    public interface Step {
        void take() throws Exception;
    }

    private final List<CompletableFuture<Void>> running = new ArrayList<>();
    private volatile boolean closed;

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
