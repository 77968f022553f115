package dev.muster.acceptance.dubbo;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DubboIT {
    private static final String INTERFACE = Greetings.class.getName();

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aConsumerFindsAProviderThatStartsAfterIt() throws IOException {
        Node node = sandbox.node().set(Node.AUTH_ENABLED, true).start();
        node.addUser("dubbo", "secret", ":*:*", "rw");
        NacosApi api = node.api();
        Program consumer = run(Consumer.class, "consumer", node, sandbox.freePort());
        consumer.awaitOutput("No provider available");

        int port = sandbox.freePort();
        Program provider = run(Provider.class, "provider", node, port);
        provider.awaitOutput("Started Provider");
        consumer.awaitOutput("Hello, consumer, from process " + provider.pid());

        // Dubbo registers by interface and by application, and maps the one to the other in a config.
        eventually(() -> {
            assertThat(api.ports("providers:" + INTERFACE + ":1.0:")).containsExactly(port);
            assertThat(api.ports("provider")).containsExactly(port);
            assertThat(api.read(INTERFACE, "group", "mapping")).isEqualTo("provider");
        });

        provider.kill();
        eventually(() -> {
            assertThat(api.ports("providers:" + INTERFACE + ":1.0:")).isEmpty();
            assertThat(api.ports("provider")).isEmpty();
        });
    }

    private static Program run(Class<?> main, String name, Node node, int port) throws IOException {
        return sandbox.java(
                main,
                Map.of(
                        "dubbo.application.name",
                        name,
                        "dubbo.registry.address",
                        "nacos://" + node.address() + "?username=dubbo&password=secret",
                        "dubbo.protocol.port",
                        port,
                        "dubbo.network.interface.ignored",
                        ".*"));
    }
}
