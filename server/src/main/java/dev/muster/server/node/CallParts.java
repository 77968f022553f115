package dev.muster.server.node;

import dev.muster.cluster.Identity;
import dev.muster.cluster.PeerSecret;
import dev.muster.cluster.PeerTransport;
import dev.muster.cluster.TransportSettings;
import dev.muster.cluster.tls.Tls;
import dev.muster.consensus.ClusterLink;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.locks.LockMachine;
import dev.muster.locks.Locks;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.PortSecurity;
import dev.muster.nacos.Rebalancer;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.CallBackend;
import dev.muster.nacos.wire.ClusterConnections;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.server.admin.Reporter;
import dev.muster.server.admin.Version;
import dev.muster.server.settings.NodeSettings;
import dev.muster.server.settings.PortSettings;
import dev.muster.server.settings.Setting;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the ports, and what serves the requests that are about neither naming nor configuration. */
final class CallParts {
    private static final Logger logger = LoggerFactory.getLogger(CallParts.class);

    private final Basics basics;
    private final LockMachine locks = new LockMachine();

    CallParts(Basics basics) {
        this.basics = basics;
    }

    static PeerTransport transport(Vertx vertx, Identity identity, NodeSettings settings) {
        Tls tls = settings.ports().peerTls();
        // The settings allow no secret only where each end must show a certificate.
        PeerSecret secret = settings.secret() != null ? settings.secret() : new PeerSecret("none", "certificates");
        return new PeerTransport(
                vertx,
                identity,
                new TransportSettings(
                        settings.self(),
                        settings.ports().nacos().addresses(),
                        secret,
                        Version.current(),
                        System::currentTimeMillis,
                        tls == null ? null : tls.renewOn(vertx)));
    }

    List<StateMachine<?>> machines() {
        return List.of(locks);
    }

    CallBackend start(LogNode log, Reporter reporter, NamingBackend naming, ConfigBackend configs) throws IOException {
        PortSettings ports = basics.settings().ports();
        startTls(ports);
        Executor worker = task -> basics.vertx().executeBlocking(Executors.callable(task), false);
        var connections = new Connections(ports.maxConnections());
        var cluster = new ClusterConnections(basics.settings().self(), connections, basics.questions(), worker);
        ClusterLink link = basics.link();
        if (link != null && ports.rebalance()) {
            var rebalancer = new Rebalancer(connections, cluster);
            basics.deploy(rebalancer);
            link.transport().addListener(rebalancer);
        }
        return new CallBackend(
                reporter,
                basics.questions(),
                connections,
                cluster,
                new NodeOperations(basics.settings(), log),
                new Locks(log, locks));
    }

    /** The caller deploys it. */
    NacosServer server(Backend backend, Handler<HttpServerRequest> musterRoutes, int eventLoops) {
        return new NacosServer(basics.settings().ports().nacos(), backend, musterRoutes, eventLoops);
    }

    private void startTls(PortSettings ports) {
        PortSecurity security = ports.nacos().security();
        Tls tls = security.tls();
        if (tls == null) return;
        tls.renewOn(basics.vertx());
        logger.info(
                "Clients connect with {}TLS; the certificate expires at {}",
                security.mutual() ? "mutual " : "",
                tls.expiry());
        if (security.plainMainPort()) {
            logger.warn(
                    "The main port is not encrypted, and SDKs send their passwords to it ({}=false)",
                    Setting.TLS_MAIN_PORT.key());
        }
        if (basics.link() != null && ports.peerTls() == null)
            logger.warn("Traffic between the nodes is not encrypted; set {}=true", Setting.PEER_TLS.key());
    }
}
