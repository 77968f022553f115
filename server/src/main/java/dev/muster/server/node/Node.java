package dev.muster.server.node;

import dev.muster.cluster.Identity;
import dev.muster.cluster.PeerSecret;
import dev.muster.cluster.Questions;
import dev.muster.consensus.ClusterLink;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Metrics;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.Traffic;
import dev.muster.nacos.wire.Turns;
import dev.muster.naming.distro.Distro;
import dev.muster.server.admin.AdminRoutes;
import dev.muster.server.admin.Reporter;
import dev.muster.server.admin.Version;
import dev.muster.server.settings.NodeSettings;
import dev.muster.server.settings.Peering;
import dev.muster.server.settings.Setting;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: builds its parts, and closes them in reverse order. */
public final class Node implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Node.class);

    private final NodeSettings settings;
    private final int eventLoops = Runtime.getRuntime().availableProcessors();
    private final Parts parts = new Parts();

    public Node(NodeSettings settings) {
        this.settings = settings;
    }

    /** Returns once the node serves. The message of a failure is for the operator. Close the node in either case. */
    public void start() throws IOException, InterruptedException {
        Basics basics = basics();
        NamingParts naming = new NamingParts(basics);
        ConfigParts configs = new ConfigParts(basics);
        AccessParts access = new AccessParts(basics);
        CallParts calls = new CallParts(basics);
        EtcdParts etcd = new EtcdParts(basics);
        ZooKeeperParts zooKeeper = new ZooKeeperParts(basics);
        List<StateMachine<?>> machines = Stream.of(
                        naming.machines(),
                        configs.machines(),
                        access.machines(),
                        calls.machines(),
                        etcd.machines(),
                        zooKeeper.machines())
                .flatMap(List::stream)
                .toList();
        ClusterLink link = basics.link();
        Path folder = basics.data().log();
        LogNode log = parts.own(
                link == null
                        ? LogNode.open(folder, machines, settings.log())
                        : LogNode.open(folder, machines, settings.log(), link));
        if (link != null) meetPeers(link, naming.distro(), log);

        NamingBackend namingBackend = naming.start(log);
        ConfigBackend configBackend = configs.start(log);
        Reporter reporter = new Reporter(settings.self(), link, log, naming.distro(), configs::databaseStatus);
        Backend backend = new Backend(
                namingBackend,
                configBackend,
                access.start(log, configs),
                calls.start(log, reporter, namingBackend, configBackend),
                new Traffic(),
                new Metrics(),
                new Turns());
        MetricsParts.start(basics, backend, log, configs);
        etcd.start(log, backend, eventLoops);
        zooKeeper.start(log, backend, eventLoops);
        NacosServer server = calls.server(
                backend, new AdminRoutes(basics.vertx(), basics.secret(), reporter, log, backend), eventLoops);
        Runnable announceConsole = ConsoleParts.start(basics, backend, reporter, server, etcd, zooKeeper);
        etcd.awaitRoot(log);
        basics.deploy(server);

        // The first steps of stopping, so that clients move to nodes that already lead and own everything.
        parts.own(naming.distro()::drain);
        parts.own(log::handOver);
        if (link != null) parts.own(link.transport()::announceDraining);
        parts.own(() -> logger.info("Muster was told to stop"));
        announceConsole.run();
        announce(log.status());
    }

    private Basics basics() throws IOException {
        DataFolder data = parts.own(DataFolder.lock(settings.data()));
        PeerSecret secret = settings.secret() != null ? settings.secret() : data.ownSecretOrCreate();
        CompletableFuture<Vertx> vertx = CompletableFuture.supplyAsync(this::newVertx);
        parts.own(() -> vertx.join().close().await(Parts.STOP_SECONDS, TimeUnit.SECONDS));
        Peering peering = settings.peering();
        ClusterLink link = null;
        if (peering != null) {
            Identity identity = Identity.open(data.log());
            link = new ClusterLink(
                    identity, parts.own(CallParts.transport(vertx.join(), identity, settings)), peering.listed());
        }
        return new Basics(
                settings,
                data,
                secret,
                vertx,
                link,
                new Questions(settings.self(), link == null ? null : link.transport()),
                new Room(Runtime.getRuntime().maxMemory()),
                parts);
    }

    private Vertx newVertx() {
        return Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(eventLoops)
                .setPreferNativeTransport(true)
                // There is one class loader, which Vert.x would set anew around every task.
                .setDisableTCCL(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }

    /** No client sees this node until it has what its peers have, or has found that it cannot get it now. */
    private static void meetPeers(ClusterLink link, Distro distro, LogNode log)
            throws IOException, InterruptedException {
        CompletableFuture<?> synced = distro.join(link.transport());
        link.transport().start();
        synced.join();
        log.awaitCatchUp();
    }

    private void announce(LogStatus status) {
        if (!settings.ignoredKeys().isEmpty()) {
            logger.info(
                    "These settings mean nothing to Muster and are ignored: {}",
                    String.join(", ", settings.ignoredKeys()));
        }
        if (settings.database().unusedUrl()) {
            logger.warn(
                    "The settings name a database, but without {} the configs are in the embedded store",
                    Setting.DB_PLATFORM.key());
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
        NacosPorts ports = settings.ports().nacos();
        logger.info(
                "Muster {} is ready on {}, {}, with its data in {}",
                Version.current(),
                String.join(" and ", ports.addresses()),
                ports.grpcPortOpen()
                        ? "ports %d (HTTP) and %d (gRPC)".formatted(ports.mainPort(), ports.grpcPort())
                        : "main port " + ports.mainPort(),
                settings.data());
    }

    /** Any thread, also while the node is starting. */
    @Override
    public void close() {
        parts.close();
    }
}
