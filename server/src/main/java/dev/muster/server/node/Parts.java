package dev.muster.server.node;

import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node has started, to be closed in reverse order. Any thread. */
final class Parts implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Parts.class);
    static final long STOP_SECONDS = 10;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private boolean closed;

    synchronized <T extends AutoCloseable> T own(T part) throws IOException {
        if (closed) throw new IOException("stopped while starting");
        parts.push(part);
        return part;
    }

    /** Blocks until the verticle has started. */
    void deploy(Vertx vertx, VerticleBase verticle) throws IOException {
        try {
            String id = vertx.deployVerticle(verticle)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            own(() -> vertx.undeploy(id).await(STOP_SECONDS, TimeUnit.SECONDS));
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) throw cause;
            throw e;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                logger.warn("A part of the node did not stop cleanly", e);
            }
        }
    }
}
