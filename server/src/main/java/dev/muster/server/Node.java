package dev.muster.server;

import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.consensus.LogNode;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.wire.Backend;
import dev.muster.naming.Naming;
import dev.muster.naming.stored.HealthChecks;
import dev.muster.naming.stored.NamingMachine;
import dev.muster.naming.stored.StoredServices;
import dev.muster.server.settings.NodeSettings;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: builds its parts, and closes them in reverse order. */
final class Node implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Node.class);
    private static final long STOP_SECONDS = 10;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private Node() {}

    /** Returns once the node serves. The message of a failure is for the operator. */
    static Node start(NodeSettings settings) throws IOException {
        Node node = new Node();
        try {
            node.build(settings);
        } catch (IOException | RuntimeException e) {
            node.close();
            throw e;
        }
        if (!settings.ignoredKeys().isEmpty()) {
            logger.info(
                    "These settings mean nothing to Muster and are ignored: {}",
                    String.join(", ", settings.ignoredKeys()));
        }
        NacosPorts ports = settings.ports();
        logger.info(
                "Muster {} is ready on {}, ports {} (HTTP) and {} (gRPC). It is a standalone node, with its data in {}",
                Main.currentVersion(),
                String.join(" and ", ports.addresses()),
                ports.mainPort(),
                ports.grpcPort(),
                settings.data());
        return node;
    }

    private void build(NodeSettings settings) throws IOException {
        DataFolder data = own(DataFolder.lock(settings.data()));
        int eventLoops = Runtime.getRuntime().availableProcessors();
        // Loading Vert.x and replaying the log take about as long as each other, so they go side by side.
        CompletableFuture<Vertx> loading = CompletableFuture.supplyAsync(() -> newVertx(eventLoops));
        parts.push(() -> loading.join().close().await(STOP_SECONDS, TimeUnit.SECONDS));

        Naming naming = own(new Naming(data.usedBefore()));
        NamingMachine namingMachine = new NamingMachine(naming.registry());
        ConfigListeners listeners = new ConfigListeners();
        ConfigMachine configMachine = new ConfigMachine(listeners::changed);
        LogNode log = own(LogNode.open(data.log(), List.of(namingMachine, configMachine), settings.log()));
        StoredServices storedServices = new StoredServices(log, namingMachine, naming.registry());
        ConfigStore configs = new EmbeddedConfigStore(log, configMachine, settings.configLimits());

        Vertx vertx = loading.join();
        deploy(vertx, new HealthChecks(storedServices));
        deploy(
                vertx,
                new NacosServer(settings.ports(), new Backend(naming, storedServices, configs, listeners), eventLoops));
    }

    private static Vertx newVertx(int eventLoops) {
        return Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(eventLoops)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }

    private void deploy(Vertx vertx, VerticleBase verticle) throws IOException {
        try {
            String id = vertx.deployVerticle(verticle)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            parts.push(() -> vertx.undeploy(id).await(STOP_SECONDS, TimeUnit.SECONDS));
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) throw cause;
            throw e;
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                logger.warn("A part of the node did not stop cleanly", e);
            }
        }
    }
}
