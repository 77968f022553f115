package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitSeeing;
import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code muster doctor}. */
class DoctorIT extends Drill {
    @Test
    void findsNothingInAHealthyClusterAndThenAClosedPeerPortADeadNodeAndAFastClock() throws Exception {
        try (Cluster cluster = sandbox.cluster(3).start()) {
            Node asked = cluster.node(0);
            Node faulty = cluster.node(2);
            eventually(() -> assertThat(asked.command("doctor").awaitExit(0))
                    .contains("No problem found", "survives 1 failure", faulty.address()));
            eventually(() -> {
                JsonNode json = Json.parse(asked.command("doctor", "--json").awaitExit(0));
                assertThat(json.path("healthy").asBoolean()).isTrue();
                assertThat(Json.elements(json.path("findings"))).isEmpty();
                assertThat(Json.column(json.path("nodes"), "role"))
                        .containsExactlyInAnyOrder("leader", "follower", "follower");
            });

            cluster.partition(faulty);
            awaitSeeing(List.of(faulty));
            awaitFinding(asked, "peer-unreachable", faulty.address(), "open port " + (faulty.port() + 1001));
            awaitFinding(asked, "no-leader", faulty.address(), "majority");

            faulty.kill();
            cluster.heal();
            awaitFinding(asked, "unreachable-node", faulty.address(), "Start the node");

            faulty.skew(Duration.ofMillis(500));
            cluster.start();
            awaitFinding(asked, "clock-skew", "The clock of " + faulty.address(), "NTP");
        }
    }

    @Test
    void findsThreeStandalones() throws IOException {
        try (Node first = sandbox.node();
                Node second = sandbox.node();
                Node third = sandbox.node()) {
            List<Node> nodes = List.of(first, second, third);
            for (Node node : nodes) {
                node.environment("MODE", "standalone").launch();
            }
            nodes.forEach(node -> node.program().awaitOutput("This node is standalone: it is alone"));
            nodes.forEach(Node::awaitReady);

            String report = first.command("doctor", first.address(), second.address(), third.address())
                    .awaitExit(1);

            assertThat(report)
                    .contains(
                            "each looks healthy and holds different data: " + first + ", " + second + ", " + third,
                            "-m cluster");
        }
    }

    @Test
    void findsSeparateClusters() throws IOException {
        try (Cluster one = sandbox.cluster(1).start();
                Cluster other = sandbox.cluster(1).start()) {
            String addresses = Cluster.addresses(List.of(one.node(0), other.node(0)));

            eventually(() -> {
                JsonNode json = Json.parse(
                        one.node(0).command("doctor", "--json", addresses).awaitExit(1));

                assertThat(json.path("healthy").asBoolean(true)).isFalse();
                assertThat(Json.column(json.path("findings"), "kind"))
                        .containsExactly("separate-clusters", "member-lists-differ");
            });
        }
    }

    private static void awaitFinding(Node asked, String kind, String problem, String remedy) {
        eventually(() -> assertThat(Json.parse(asked.command("doctor", "--json").awaitExit(1))
                        .path("findings"))
                .anySatisfy(finding -> {
                    assertThat(finding.path("kind").asText()).isEqualTo(kind);
                    assertThat(finding.path("problem").asText()).contains(problem);
                    assertThat(finding.path("remedy").asText()).contains(remedy);
                }));
    }
}
