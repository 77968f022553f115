package dev.muster.fuzz;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.concurrent.CompletableFuture;

/** A real event loop, with no port. */
public final class EventLoop implements AutoCloseable {
    public final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    public final Context context = vertx.getOrCreateContext();

    /** Returns when the task has run there. */
    public void run(Runnable task) {
        CompletableFuture.runAsync(task, job -> context.runOnContext(now -> job.run()))
                .join();
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
