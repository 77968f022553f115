package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Assertions on what several nodes say over HTTP. */
final class Checks {
    /** Half the time for which a write may wait for its commit. */
    private static final Duration QUICKLY = Duration.ofSeconds(5);

    private Checks() {}

    static void awaitPorts(List<Node> nodes, String service, Integer... expected) {
        eventually(() -> nodes.forEach(node -> assertThat(node.api().ports(service))
                .as("%s on %s", service, node)
                .containsExactlyInAnyOrder(expected)));
    }

    static void awaitWeights(List<Node> nodes, String service, Map<Integer, Double> expected) {
        eventually(() -> nodes.forEach(node ->
                assertThat(weights(node, service)).as("%s on %s", service, node).isEqualTo(expected)));
    }

    /** By port. An instance that is listed twice throws. */
    static Map<Integer, Double> weights(Node node, String service) {
        return Json.elements(node.api().hosts(service)).stream()
                .collect(Collectors.toMap(
                        host -> host.path("port").asInt(),
                        host -> host.path("weight").asDouble()));
    }

    static void awaitConfig(List<Node> nodes, String dataId, String content) {
        eventually(() -> nodes.forEach(node ->
                assertThat(node.api().read(dataId)).as("%s on %s", dataId, node).isEqualTo(content)));
    }

    /** Waits until these nodes have given up on all others. */
    static void awaitSeeing(List<Node> side) {
        eventually(() ->
                side.forEach(node -> assertThat(Json.column(node.status().path("members"), "up"))
                        .as("members that %s sees", node)
                        .filteredOn("true"::equals)
                        .hasSize(side.size())));
    }

    /** Each node of a side that has no majority must refuse at once, and say what it sees and needs. */
    static void assertRefusesWrites(List<Node> side, int voters) {
        awaitSeeing(side);
        String reason = "nothing was written: this node sees %d of the cluster's %d voting nodes, and a write needs %d"
                .formatted(side.size(), voters, voters / 2 + 1);
        for (Node node : side) {
            eventually(() -> assertThat(reason)
                    .endsWith(": " + node.status().path("obstacle").asText()));
            long start = System.nanoTime();
            assertThat(node.api()
                            .tryRegister("refused", 8001, "ephemeral", false)
                            .hasStatus(503)
                            .text())
                    .contains(reason);
            assertThat(node.api().tryPublish("refused", "x").hasStatus(503).text())
                    .contains(reason);
            assertThat(since(start)).isLessThan(QUICKLY);
        }
    }

    static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
