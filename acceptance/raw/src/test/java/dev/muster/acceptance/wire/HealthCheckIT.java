package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.wire.GrpcClient.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Probes of persistent instances. Each test removes its instance, so that no probe goes to a port that it gave up. */
class HealthCheckIT extends WireTest {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void byDefaultAnInstanceIsHealthyWhileItsPortAcceptsAndIsNeverRemoved() throws IOException {
        int port = sandbox.freePort();
        api.register("tcp", port, "ephemeral", false);
        awaitHealth("tcp", false);

        try (var target = new Target(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))) {
            awaitHealth("tcp", true);
            assertThat(target.requests).isEmpty();
        }
        api.deregister("tcp", port, "ephemeral", false);
    }

    @Test
    void anIpv6AddressIsProbed() throws IOException {
        InetAddress loopback = InetAddress.getAllByName("::1")[0];
        if (NetworkInterface.getByInetAddress(loopback) == null) {
            Prerequisites.missing("The machine has no IPv6 loopback address");
        }
        try (var target = new Target(new InetSocketAddress(loopback, 0))) {
            Object[] instance = {"ip", "::1", "ephemeral", false};
            api.createUnprobed("http-ipv6");
            api.register("http-ipv6", target.port(), join(instance, "healthy", false));
            api.checkHealthBy("http-ipv6", "type", "HTTP", "path", "/health");

            awaitHealth("http-ipv6", true);
            api.deregister("http-ipv6", target.port(), instance);
        }
    }

    @Test
    void anHttpProbeFollowsTheStatusAndItsVerdictIsPushed() throws Exception {
        try (var target = new Target();
                var subscriber = GrpcClient.connect(node.grpcPort())) {
            api.register("http", target.port(), "ephemeral", false);
            api.checkHealthBy("http", "type", "HTTP", "path", "/health?deep=1", "headers", "X-Probe:muster");
            subscriber.subscribe("http");

            target.status = 503;
            awaitPushedHealth(subscriber, false);
            target.status = 200;
            awaitPushedHealth(subscriber, true);

            assertThat(target.requests).containsOnly("/health?deep=1 muster");
            api.deregister("http", target.port(), "ephemeral", false);
        }
    }

    @Test
    void aRedirectIsAFailureAndIsNotFollowed() throws IOException {
        try (var target = new Target();
                var elsewhere = new Target()) {
            target.status = 302;
            target.location = "http://127.0.0.1:" + elsewhere.port() + "/";
            api.register("redirecting", target.port(), "ephemeral", false);
            api.checkHealthBy("redirecting", "type", "HTTP", "path", "/health");

            awaitHealth("redirecting", false);

            assertThat(target.requests).isNotEmpty();
            assertThat(elsewhere.requests).isEmpty();
            api.deregister("redirecting", target.port(), "ephemeral", false);
        }
    }

    @Test
    void withCheckerNoneADeadInstanceStaysHealthy() throws Exception {
        int port = sandbox.freePort();
        api.createUnprobed("unprobed");
        api.register("unprobed", port, "ephemeral", false);
        api.register("probed", port, "ephemeral", false);

        awaitHealth("probed", false);

        throughout(Duration.ofSeconds(5), () -> assertHealth("unprobed", true));
        api.deregister("probed", port, "ephemeral", false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/ns/cluster", "/v3/admin/ns/cluster"})
    void aCheckerThatIsNotJsonIsRefused(String route) {
        String service = "checker" + route.replace('/', '-');
        api.createUnprobed(service);

        Reply reply = api.tryCheckHealthBy(route, service, "{\"type\":");

        assertThat(reply.hasStatus(400).text()).containsIgnoringCase("checker");
    }

    private void awaitHealth(String service, boolean healthy) {
        eventually(() -> assertHealth(service, healthy));
    }

    private void assertHealth(String service, boolean healthy) {
        JsonNode info = api.serviceInfo(service);
        assertThat(reportsHealthy(info)).as(info::toString).isEqualTo(healthy);
    }

    private static void awaitPushedHealth(GrpcClient subscriber, boolean healthy) throws InterruptedException {
        Message push;
        do {
            push = subscriber.nextPush();
            subscriber.acknowledge(push);
        } while (reportsHealthy(push.body().path("serviceInfo")) != healthy);
    }

    /** A service with stored settings protects its only instance by calling it healthy, and says that it does. */
    private static boolean reportsHealthy(JsonNode serviceInfo) {
        assertThat(serviceInfo.path("hosts")).hasSize(1);
        return serviceInfo.at("/hosts/0/healthy").asBoolean()
                && !serviceInfo.path("reachProtectionThreshold").asBoolean();
    }

    /** A web server that notes the URI and the X-Probe header of each request. */
    private static final class Target implements AutoCloseable {
        final List<String> requests = new CopyOnWriteArrayList<>();
        volatile int status = 200;
        volatile String location = "/";
        private final HttpServer server;

        Target() throws IOException {
            this(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        }

        Target(InetSocketAddress address) throws IOException {
            server = HttpServer.create(address, 0);
            server.createContext("/", exchange -> {
                try (exchange) {
                    requests.add(exchange.getRequestURI() + " "
                            + exchange.getRequestHeaders().getFirst("X-Probe"));
                    exchange.getResponseHeaders().add("Location", location);
                    exchange.sendResponseHeaders(status, -1);
                }
            });
            server.start();
        }

        int port() {
            return server.getAddress().getPort();
        }

        @Override
        public void close() {
            server.stop(0);
        }
    }
}
