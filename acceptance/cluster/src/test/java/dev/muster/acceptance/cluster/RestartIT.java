package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitConfig;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static dev.muster.acceptance.cluster.Checks.awaitWeights;
import static dev.muster.acceptance.cluster.Checks.weights;
import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.ports;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes come back: in turn, together, far behind, and on other addresses. */
class RestartIT extends ThreeNodeDrill {
    @Override
    void configure() {
        cluster.nodes().forEach(node -> node.set("muster.log.snapshot-bytes", "64k"));
    }

    @Test
    void aRollingRestartUnderLoadLosesNoWriteAndOmitsNoInstanceFromAnyPush() throws Exception {
        var everyone = new ArrayList<NamingClient>();
        for (int i = 0; i < 3; i++) {
            everyone.add(clientOf(cluster, cluster.node(i)));
            everyone.get(i).register("rolling", 8001 + i);
        }
        NamingClient restless = clientOf(cluster, cluster.node(0));
        ConfigService config = clients.config(Cluster.addresses(cluster.nodes()));
        var published = new CopyOnWriteArrayList<String>();
        cluster.node(0).api().register("rolling", 8004);
        restless.register("rolling", 8005);
        Integer[] live = {8001, 8002, 8003, 8004, 8005};
        awaitPorts(cluster.nodes(), "rolling", live);
        for (NamingClient client : everyone) {
            client.subscribe("rolling");
        }

        try (var beats = Heartbeats.start(cluster.nodes(), List.of("rolling"), 8004);
                var changes = Loops.every(Duration.ofMillis(50), round -> changeWeight(restless, round));
                var writes = Loops.every(Duration.ofMillis(50), round -> {
                    if (config.publishConfig("rolling-" + round, GROUP, "rolling-" + round)) {
                        published.add("rolling-" + round);
                    }
                })) {
            for (Node node : cluster.nodes()) {
                node.stop();
                awaitProgress(published, everyone);
                cluster.start();
            }
            awaitProgress(published, everyone);
            awaitPorts(cluster.nodes(), "rolling", live);
        }

        for (NamingClient client : everyone) {
            assertThat(client.everythingHeard())
                    .allSatisfy(list -> assertThat(ports(list)).containsExactly(live));
        }
        published.forEach(dataId -> awaitConfig(cluster.nodes(), dataId, dataId));
    }

    private static void changeWeight(NamingClient client, int round) {
        try {
            client.register("rolling", 8005, 1 + round % 1000);
        } catch (NacosException betweenNodes) {
            // The SDK makes up for it once it has a connection again.
        }
    }

    private static void awaitProgress(List<String> published, List<NamingClient> subscribers) {
        int writes = published.size();
        eventually(() -> assertThat(published).hasSizeGreaterThan(writes + 2));
        for (NamingClient subscriber : subscribers) {
            int pushes = subscriber.pushes().size();
            eventually(() -> assertThat(subscriber.pushes()).hasSizeGreaterThan(pushes + 2));
        }
    }

    @Test
    void everyInstanceReturnsWhenAllNodesRestartTogether() throws Exception {
        DurableData data = DurableData.writtenThrough(cluster.leader(), "outlasting");
        for (int i = 0; i < 3; i++) {
            clientOf(cluster, cluster.node(i)).register("returning", 8001 + i);
        }
        NamingClient subscriber = clientOf(cluster, cluster.node(0)).subscribe("returning");
        subscriber.awaitEvent(8001, 8002, 8003);

        cluster.nodes().forEach(Node::kill);
        cluster.start();

        data.awaitOn(cluster.nodes());
        awaitPorts(cluster.nodes(), "returning", 8001, 8002, 8003);
        clientOf(cluster.node(1)).register("returning", 8004);
        subscriber.awaitEvent(8001, 8002, 8003, 8004);
        assertThat(subscriber.everythingHeard()).noneMatch(List::isEmpty);
    }

    @Test
    void aPeersCopyNeverOverridesTheOwners() throws Exception {
        Node owner = cluster.node(0);
        NamingClient provider = clientOf(owner);
        provider.register("owned", 8001, 1);
        awaitWeights(cluster.nodes(), "owned", Map.of(8001, 1.0));

        owner.kill();
        // The SDK keeps the change for its next connection, while the peers keep the old weight.
        assertThatThrownBy(() -> provider.register("owned", 8001, 2)).isInstanceOf(NacosException.class);
        cluster.start();

        awaitWeights(cluster.nodes(), "owned", Map.of(8001, 2.0));
        throughout(
                Duration.ofSeconds(3),
                () -> assertThat(cluster.nodes())
                        .map(node -> weights(node, "owned"))
                        .containsOnly(Map.of(8001, 2.0)));
    }

    @Test
    void aNodeThatIsFarBehindCatchesUpFromASnapshot() throws Exception {
        Node behind = cluster.except(cluster.leader()).get(0);
        behind.stop();
        Node leader = cluster.leader();
        DurableData missed = DurableData.writtenThrough(leader, "missed");
        String filler = "x".repeat(64 * 1024);
        for (int i = 0; i < 40; i++) {
            leader.api().publish("filler", i + filler);
        }

        cluster.start();

        missed.awaitOn(List.of(behind));
        awaitConfig(List.of(behind), "filler", 39 + filler);
        behind.program().awaitOutput("Copied a snapshot");
    }

    @ParameterizedTest(name = "{0} of 3")
    @ValueSource(ints = {1, 3})
    void nodesComeBackOnOtherAddresses(int count) throws Exception {
        DurableData data = DurableData.writtenThrough(cluster.leader(), "before-moving-" + count);
        List<String> ids = ids();
        List<Node> moved = cluster.nodes().subList(0, count);

        moved.forEach(Node::kill);
        for (Node node : moved) {
            cluster.move(node);
        }
        cluster.start();

        assertThat(ids()).isEqualTo(ids);
        data.awaitOn(cluster.nodes());
        DurableData.writtenThrough(cluster.node(0), "after-moving-" + count).awaitOn(cluster.nodes());
        clientOf(cluster.node(0)).register("moved-" + count, 8001);
        awaitPorts(cluster.nodes(), "moved-" + count, 8001);
    }

    private List<String> ids() {
        return cluster.nodes().stream()
                .map(Node::status)
                .map(report -> report.path("nodeId").asText() + " of "
                        + report.path("clusterId").asText())
                .toList();
    }
}
