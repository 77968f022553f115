package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DubboIT {
    private static final String INTERFACE = Echo.class.getName();

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aConsumerFindsAProviderThatStartsAfterItAndLosesOneThatIsKilled() throws Exception {
        Prerequisites.requireOwnNetwork();
        String address = Servers.muster(sandbox);
        Program consumer = run("consumer", address);
        consumer.awaitOutput("No provider available");
        Program provider = run("provider", address);
        consumer.awaitOutput("Hello from process " + provider.pid());

        try (ZooKeeper client = Clients.connect(address)) {
            // Dubbo registers by interface and by application, and maps the one to the other.
            List<String> lists = List.of("/dubbo/" + INTERFACE + "/providers", "/services/provider");
            for (String list : lists)
                eventually(() -> assertThat(client.getChildren(list, false)).hasSize(1));
            eventually(() -> assertThat(Clients.read(client, "/dubbo/mapping/" + INTERFACE))
                    .isEqualTo("provider"));

            provider.kill();
            for (String list : lists)
                eventually(() -> assertThat(client.getChildren(list, false)).isEmpty());
        }
    }

    private static Program run(String role, String address) throws IOException {
        return sandbox.java(
                DubboApplication.class,
                Map.of(
                        "role",
                        role,
                        "registry",
                        "zookeeper://" + address + "?session=6000",
                        "port",
                        sandbox.freePort(),
                        "dubbo.application.logger",
                        "slf4j",
                        "org.slf4j.simpleLogger.defaultLogLevel",
                        "error",
                        "dubbo.network.interface.ignored",
                        ".*"));
    }
}
