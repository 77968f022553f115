package dev.muster.acceptance.spring;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The life of one application, in order. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SpringCloudIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private Node node;
    private int port;
    private Program application;
    private Http http;

    @BeforeAll
    void start() throws IOException {
        node = sandbox.node().set(Node.AUTH_ENABLED, true).start();
        node.addUser("greeter", "secret", ":*:naming/*", "rw", ":*:config/greeter*", "r");
        publishGreeting("你好");
        port = sandbox.freePort();
        http = new Http("http://127.0.0.1:" + port);
        application = sandbox.java(
                Greeter.class, Map.of("server.port", port, "spring.cloud.nacos.server-addr", node.address()));
        application.awaitOutput("Started Greeter");
    }

    @Test
    @Order(1)
    void importsItsConfigurationAndRegisters() {
        assertThat(http.get("/greeting").ok().text()).isEqualTo("你好");
        awaitRegistered();
    }

    @Test
    @Order(2)
    void refreshesWhenTheConfigurationChanges() {
        changeGreeting("hello");
    }

    @Test
    @Order(3)
    void balancesCallsOverInstancesAsTheyComeAndGo() throws IOException {
        followAnotherInstance();
    }

    @Test
    @Order(4)
    void recoversAfterTheServerRestarts() throws IOException {
        node.stop();
        node.start();

        awaitRegistered();
        changeGreeting("hello again");
        followAnotherInstance();
    }

    @Test
    @Order(5)
    void leavesTheRegistryWhenItStops() {
        application.stop();

        eventually(() -> assertThat(node.api().ports("greeter")).isEmpty());
    }

    private void awaitRegistered() {
        application.await(() -> assertThat(node.api().ports("greeter")).containsExactly(port));
    }

    private void publishGreeting(String greeting) {
        node.api().publish("greeter.yaml", "greeting: " + greeting + "\r\n", "type", "yaml");
    }

    private void changeGreeting(String greeting) {
        publishGreeting(greeting);
        application.await(() -> assertThat(http.get("/greeting").ok().text()).isEqualTo(greeting));
    }

    private void followAnotherInstance() throws IOException {
        String own = http.get("/greeting").ok().text();
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/greeting", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("other".getBytes(UTF_8));
            }
        });
        other.start();
        try {
            int otherPort = other.getAddress().getPort();
            application.await(() -> {
                // Registering again stands in for heartbeats.
                node.api().register("greeter", otherPort);
                assertThat(relayed()).containsOnly(own, "other");
            });
            node.api().deregister("greeter", otherPort);
            application.await(() -> assertThat(relayed()).containsOnly(own));
        } finally {
            other.stop(0);
        }
    }

    private Stream<String> relayed() {
        return Stream.generate(() -> http.get("/relay").ok().text()).limit(4);
    }
}
