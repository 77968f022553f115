package dev.muster.server.node;

import dev.muster.cluster.PeerSecret;
import dev.muster.cluster.Questions;
import dev.muster.consensus.ClusterLink;
import dev.muster.server.settings.NodeSettings;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What every part of a node is built from.
 *
 * @param loadingVertx loads while the log is replayed, so a standalone does not ask for it before the log is open
 * @param link absent on a standalone node. Its transport starts after the parts are made and the log is open
 */
record Basics(
        NodeSettings settings,
        DataFolder data,
        PeerSecret secret,
        CompletableFuture<Vertx> loadingVertx,
        @Nullable ClusterLink link,
        Questions questions,
        Room room,
        Parts parts) {
    Vertx vertx() {
        return loadingVertx.join();
    }

    <T extends AutoCloseable> T own(T part) throws IOException {
        return parts.own(part);
    }

    void deploy(VerticleBase verticle) throws IOException {
        parts.deploy(vertx(), verticle);
    }
}
