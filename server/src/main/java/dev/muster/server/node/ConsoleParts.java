package dev.muster.server.node;

import static dev.muster.access.Action.READ;

import dev.muster.console.ConsoleServer;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Traffic;
import dev.muster.server.admin.Reporter;
import dev.muster.server.console.Overview;
import dev.muster.server.console.TrafficHistory;
import dev.muster.server.settings.ConsoleSetting;
import dev.muster.server.settings.ConsoleSettings;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the console. */
final class ConsoleParts {
    private static final Logger logger = LoggerFactory.getLogger(ConsoleParts.class);

    private ConsoleParts() {}

    /** Returns what to tell the operator once the node is ready, since a start that fails prints only its cause. */
    static Runnable start(Basics basics, Backend backend, Reporter reporter, NacosServer server) throws IOException {
        // A node that has no console still shows in those of the others.
        TrafficHistory history = new TrafficHistory();
        basics.vertx().setPeriodic(1, TrafficHistory.SAMPLE_MS, timer -> history.add(totals(backend)));
        Overview overview = new Overview(basics.questions(), reporter::report, history);

        ConsoleSettings settings = basics.settings().console();
        if (!settings.enabled()) return () -> {};
        NacosPorts ports = basics.settings().ports().nacos();
        int port = settings.port();
        try {
            if (port == ports.mainPort() || port == ports.grpcPort())
                throw new IOException("port " + port + " (the console) is one of the node's ports for clients");
            basics.deploy(new ConsoleServer(
                    ports.addresses(),
                    port,
                    ports.security()::strictServer,
                    loop -> server.newHttpEndpoint(loop, "").forConsole(routes -> addTo(routes, overview, ports))
                            ::handle));
        } catch (IOException e) {
            String advice = "%s; choose another %s, or set %s=false"
                    .formatted(e.getMessage(), ConsoleSetting.PORT.key(), ConsoleSetting.ENABLED.key());
            if (settings.portStated()) throw new IOException(advice, e);
            return () -> logger.warn("This node runs without its console: {}", advice);
        }
        String scheme = ports.security().tls() == null ? "http" : "https";
        String host = basics.settings().self().host();
        return () -> logger.info(
                "The console is at {}://{}:{}/", scheme, host.contains(":") ? "[" + host + "]" : host, port);
    }

    private static void addTo(Routes routes, Overview overview, NacosPorts ports) {
        routes.add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        (request, response) -> response.after(overview.gather(), response::data),
                        "/v3/console/cluster")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        (request, response) -> response.data(Json.object(out -> {
                            out.writeNumberField("mainPort", ports.mainPort());
                            out.writeStringField("contextPath", ports.contextPath());
                            out.writeBooleanField(
                                    "tls",
                                    ports.security().tls() != null
                                            && !ports.security().plainMainPort());
                        })),
                        "/v3/console/endpoint");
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
