package dev.muster.server.node;

import dev.muster.cluster.NodeAddress;
import dev.muster.console.ConsoleServer;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Traffic;
import dev.muster.server.admin.Reporter;
import dev.muster.server.console.ConsoleRoutes;
import dev.muster.server.console.EtcdRoutes;
import dev.muster.server.console.Overview;
import dev.muster.server.console.TrafficHistory;
import dev.muster.server.console.ZnodeRoutes;
import dev.muster.server.settings.ConsoleSettings;
import dev.muster.server.settings.Setting;
import java.io.IOException;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the console. */
final class ConsoleParts {
    private static final Logger logger = LoggerFactory.getLogger(ConsoleParts.class);
    private static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::");

    private ConsoleParts() {}

    /** Returns what to tell the operator once the node is ready, since a start that fails prints only its cause. */
    static Runnable start(
            Basics basics,
            Backend backend,
            Reporter reporter,
            NacosServer server,
            EtcdParts etcd,
            ZooKeeperParts zooKeeper)
            throws IOException {
        // A node that has no console still shows in those of the others.
        TrafficHistory history = new TrafficHistory();
        basics.vertx().setPeriodic(1, TrafficHistory.SAMPLE_MS, timer -> history.add(totals(backend)));
        Overview overview = new Overview(basics.questions(), reporter::report, history);

        ConsoleSettings settings = basics.settings().console();
        if (!settings.enabled()) return () -> {};
        NacosPorts ports = basics.settings().ports().nacos();
        ConsoleRoutes routes =
                new ConsoleRoutes(overview, ports, backend.naming().naming().registry());
        EtcdRoutes keys = new EtcdRoutes(
                etcd::state, etcd::quotaBytes, basics.settings().etcd().port());
        ZnodeRoutes znodes = new ZnodeRoutes(
                zooKeeper::tree,
                zooKeeper::quotaBytes,
                basics.settings().zooKeeper().ports());
        int port = settings.port();
        try {
            if (port == ports.mainPort() || port == ports.grpcPort())
                throw new IOException("port " + port + " (the console) is one of the node's ports for clients");
            basics.deploy(new ConsoleServer(
                    ports.addresses(),
                    port,
                    ports.security()::strictServer,
                    loop -> server.newHttpEndpoint(loop, "").forConsole(table -> {
                        routes.addTo(table);
                        keys.addTo(table);
                        znodes.addTo(table);
                    })::handle));
        } catch (IOException e) {
            String advice = "%s; choose another %s, or set %s=false"
                    .formatted(e.getMessage(), Setting.CONSOLE_PORT.key(), Setting.CONSOLE_ENABLED.key());
            if (settings.portStated()) throw new IOException(advice, e);
            return () -> logger.warn("This node runs without its console: {}", advice);
        }
        String scheme = ports.security().tls() == null ? "http" : "https";
        String bound = ports.addresses().get(ports.addresses().size() - 1);
        String host = WILDCARDS.contains(bound) ? basics.settings().self().host() : bound;
        return () -> logger.info("The console is at {}://{}/", scheme, NodeAddress.join(host, port));
    }

    private static TrafficHistory.Totals totals(Backend backend) {
        Traffic.Reading traffic = backend.traffic().totals();
        Connections connections = backend.calls().connections();
        return new TrafficHistory.Totals(
                System.nanoTime(),
                traffic.requests(),
                traffic.timed(),
                traffic.nanos(),
                connections.pushes().sent().sum(),
                connections.open());
    }
}
