package dev.muster.acceptance.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.acceptance.history.zookeeper.Sessions;
import dev.muster.acceptance.sdk.Clients;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Changes the data behind the clients' backs, as a faulty server would, to show that the chaos drill notices. */
@Tag("long")
class PlantedIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void wrongValuesLostWritesEarlyExpiriesAndAListenerThatGoesBackAreFound() throws Exception {
        try (var stage = new Stage(sandbox, new Evidence("planted"))) {
            stage.start();
            Node node = stage.nodes().get(0);
            try (var applications = new Applications(stage, clients);
                    var window = new Window(stage, "test", 1);
                    var lifetimes = new Lifetimes(stage, "test");
                    var sessions = new Sessions(stage.zooKeeperPort);
                    Grpc etcd = stage.etcd(node)) {
                window.stop();
                assertThat(window.check()).isEmpty();
                assertThat(lifetimes.check()).isEmpty();
                assertThat(applications.check()).isEmpty();

                node.api().publish("test-CONFIG-0", "planted");
                JsonNode entry = node.api().hosts("test-ENTRY").get(0);
                node.api()
                        .deregister(
                                "test-ENTRY",
                                entry.path("port").asInt(),
                                "ip",
                                entry.path("ip").asText(),
                                "ephemeral",
                                false);
                node.api().publish(Applications.COUNTER, "-1000");
                etcd.put("test/0-0", "planted");
                etcd.delete("/test-lasting");
                ZooKeeper zooKeeper = sessions.open(List.of(node));
                zooKeeper.setData("/test/key0", "planted".getBytes(UTF_8), -1);
                zooKeeper.delete(
                        "/test/marks/"
                                + zooKeeper.getChildren("/test/marks", false).get(0),
                        -1);
                zooKeeper.delete("/test-lasting", -1);

                assertThat(window.check())
                        .map(finding -> finding.kind() + " " + finding.key().replaceFirst("ENTRY-.*", "ENTRY"))
                        .contains(
                                "NO_LEGAL_ORDER test-CONFIG-0",
                                "LOST test-ENTRY",
                                "NO_LEGAL_ORDER test/0-0",
                                "NO_LEGAL_ORDER /test/key0",
                                "LOST /test/marks");
                assertThat(lifetimes.check())
                        .map(Finding::evidence)
                        .contains("its lease has ended on " + node, "its session has ended on " + node);
                assertThat(applications.check()).map(Finding::kind).contains(Finding.Kind.OUT_OF_SEQUENCE);
            }
        }
    }
}
