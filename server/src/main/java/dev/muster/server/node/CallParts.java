package dev.muster.server.node;

import dev.muster.cluster.Identity;
import dev.muster.cluster.PeerSecret;
import dev.muster.cluster.PeerTransport;
import dev.muster.cluster.TransportSettings;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.CallBackend;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.server.admin.Reporter;
import dev.muster.server.admin.Version;
import dev.muster.server.settings.NodeSettings;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;

/** Builds the ports, and what serves the requests that are about neither naming nor configuration. */
final class CallParts {
    private final Basics basics;

    CallParts(Basics basics) {
        this.basics = basics;
    }

    static PeerTransport transport(Vertx vertx, Identity identity, NodeSettings settings, PeerSecret secret) {
        return new PeerTransport(
                vertx,
                identity,
                new TransportSettings(
                        settings.self(),
                        settings.ports().nacos().addresses(),
                        secret,
                        Version.current(),
                        System::currentTimeMillis));
    }

    List<StateMachine<?>> machines() {
        return List.of();
    }

    CallBackend start(LogNode log, Reporter reporter, NamingBackend naming, ConfigBackend configs) throws IOException {
        return new CallBackend(reporter, basics.questions());
    }

    /** The caller deploys it. */
    NacosServer server(Backend backend, Handler<HttpServerRequest> musterRoutes, int eventLoops) {
        return new NacosServer(basics.settings().ports().nacos(), backend, musterRoutes, eventLoops);
    }
}
