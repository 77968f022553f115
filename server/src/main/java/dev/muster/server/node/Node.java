package dev.muster.server.node;

import dev.muster.cluster.Identity;
import dev.muster.cluster.PeerSecret;
import dev.muster.cluster.PeerTransport;
import dev.muster.cluster.TransportSettings;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.consensus.ClusterLink;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.wire.Backend;
import dev.muster.naming.Naming;
import dev.muster.naming.distro.Distro;
import dev.muster.naming.stored.HealthChecks;
import dev.muster.naming.stored.NamingMachine;
import dev.muster.naming.stored.StoredServices;
import dev.muster.server.admin.AdminRoutes;
import dev.muster.server.admin.Reporter;
import dev.muster.server.admin.Version;
import dev.muster.server.settings.NodeSettings;
import dev.muster.server.settings.Peering;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: builds its parts, and closes them in reverse order. */
public final class Node implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Node.class);
    private static final long STOP_SECONDS = 10;
    private static final Duration ADMISSION_TIME = Duration.ofSeconds(5);
    private static final Duration CATCH_UP_TIME = Duration.ofSeconds(30);

    private final NodeSettings settings;
    private final int eventLoops = Runtime.getRuntime().availableProcessors();
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private boolean closed;

    public Node(NodeSettings settings) {
        this.settings = settings;
    }

    /** Returns once the node serves. The message of a failure is for the operator. Close the node in either case. */
    public void start() throws IOException, InterruptedException {
        DataFolder data = own(DataFolder.lock(settings.data()));
        PeerSecret secret = settings.secret() != null ? settings.secret() : data.ownSecretOrCreate();
        // Loading Vert.x and replaying the log take about as long as each other, so a standalone does both at once.
        CompletableFuture<Vertx> vertx = CompletableFuture.supplyAsync(this::newVertx);
        own(() -> vertx.join().close().await(STOP_SECONDS, TimeUnit.SECONDS));
        Peering peering = settings.peering();
        ClusterLink link = peering == null ? null : link(vertx.join(), data, peering, secret);

        Naming naming = own(new Naming(data.usedBefore()));
        NamingMachine namingMachine = new NamingMachine(naming.registry());
        ConfigListeners listeners = new ConfigListeners();
        ConfigMachine configMachine = new ConfigMachine(listeners::changed);
        List<StateMachine<?>> machines = List.of(namingMachine, configMachine);
        LogNode log = own(
                link == null
                        ? LogNode.open(data.log(), machines, settings.log())
                        : LogNode.open(data.log(), machines, settings.log(), link));
        if (link != null) meetPeers(link, naming.distro(), log);

        StoredServices storedServices =
                new StoredServices(log, namingMachine, naming.registry(), settings.namingQuotaBytes());
        ConfigStore configs = new EmbeddedConfigStore(log, configMachine, settings.configLimits());
        Reporter reporter = new Reporter(settings.self(), link, log, naming.distro());
        Backend backend = new Backend(naming, storedServices, configs, listeners, reporter);
        deploy(vertx.join(), new HealthChecks(storedServices, naming.distro()::owns));
        deploy(
                vertx.join(),
                new NacosServer(
                        settings.ports(), backend, new AdminRoutes(vertx.join(), secret, reporter, log), eventLoops));
        // The first steps of stopping, so that clients move to nodes that already lead and own everything.
        own(naming.distro()::drain);
        own(log::handOver);
        if (link != null) own(link.transport()::announceDraining);
        own(() -> logger.info("Muster was told to stop"));
        announce(log.status());
    }

    private Vertx newVertx() {
        return Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(eventLoops)
                .setPreferNativeTransport(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }

    private ClusterLink link(Vertx vertx, DataFolder data, Peering peering, PeerSecret secret) throws IOException {
        Identity identity = Identity.open(data.log());
        TransportSettings transport = new TransportSettings(
                peering.self(), settings.ports().addresses(), secret, Version.current(), System::currentTimeMillis);
        return new ClusterLink(identity, own(new PeerTransport(vertx, identity, transport)), peering.listed());
    }

    /** No client sees this node until it has what its peers have, or has found that it cannot get it now. */
    private static void meetPeers(ClusterLink link, Distro distro, LogNode log)
            throws IOException, InterruptedException {
        CompletableFuture<?> synced = distro.join(link.transport());
        link.transport().start();
        synced.join();
        long started = System.nanoTime();
        while (log.isBehind()
                && System.nanoTime() - started < patience(log.status(), link).toNanos()) Thread.sleep(20);
    }

    /** Long while a leader is feeding this node or is to be expected, short while it may be founding or joining, else none. */
    private static Duration patience(LogStatus status, ClusterLink link) {
        if (link.transport().peers().isEmpty() || status.role() == LogStatus.Role.REMOVED) return Duration.ZERO;
        long votersUp = status.members().stream()
                .filter(member -> member.voter() && member.up())
                .count();
        return status.leader() != null || 2 * votersUp > status.voters() ? CATCH_UP_TIME : ADMISSION_TIME;
    }

    private void announce(LogStatus status) {
        if (!settings.ignoredKeys().isEmpty()) {
            logger.info(
                    "These settings mean nothing to Muster and are ignored: {}",
                    String.join(", ", settings.ignoredKeys()));
        }
        Peering peering = settings.peering();
        if (peering == null) {
            logger.info(
                    "This node is standalone: it is alone, shares its data with no other node, and survives 0 failures");
        } else {
            int voters =
                    status.voters() > 0 ? status.voters() : peering.listed().size();
            logger.info("This node is {} of {}: {}", peering.self(), peering.listed(), LogStatus.resilienceOf(voters));
        }
        NacosPorts ports = settings.ports();
        logger.info(
                "Muster {} is ready on {}, ports {} (HTTP) and {} (gRPC), with its data in {}",
                Version.current(),
                String.join(" and ", ports.addresses()),
                ports.mainPort(),
                ports.grpcPort(),
                settings.data());
    }

    private void deploy(Vertx vertx, VerticleBase verticle) throws IOException {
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

    private synchronized <T extends AutoCloseable> T own(T part) throws IOException {
        if (closed) throw new IOException("stopped while starting");
        parts.push(part);
        return part;
    }

    /** Any thread, also while the node is starting. */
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
