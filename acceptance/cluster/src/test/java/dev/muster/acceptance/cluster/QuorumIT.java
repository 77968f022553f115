package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.assertRefusesWrites;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What clusters of two, four and five nodes survive. */
class QuorumIT extends Drill {
    @Test
    void twoNodesSayThatTheySurviveNoFailureAndSurviveNone() throws Exception {
        try (Cluster cluster = sandbox.cluster(2).start()) {
            Node survivor = cluster.node(0);
            String warning = "survives 0 failures, no more than with 1: an even count adds nothing";
            survivor.program().awaitOutput(warning);
            assertThat(survivor.command("cluster", "status").awaitExit(0)).contains(warning);
            assertThat(survivor.command("doctor").awaitExit(1)).contains("The number of voters is even", "Add a node");
            DurableData data = DurableData.writtenThrough(survivor, "kept");

            cluster.node(1).stop();

            assertRefusesWrites(List.of(survivor), 2);
            data.awaitOn(List.of(survivor));
            clientOf(survivor).register("ephemeral", 8001);
            awaitPorts(List.of(survivor), "ephemeral", 8001);

            cluster.start();
            DurableData.writtenThrough(survivor, "again").awaitOn(cluster.nodes());
            awaitPorts(cluster.nodes(), "ephemeral", 8001);
        }
    }

    @Test
    void aSplitOfTwoAndTwoStopsDurableWritesOnBothSides() throws Exception {
        try (Cluster cluster = sandbox.cluster(4).start()) {
            cluster.node(0).program().awaitOutput("survives 1 failure, no more than with 3");
            DurableData data = DurableData.writtenThrough(cluster.node(0), "kept");
            data.awaitOn(cluster.nodes());
            List<Node> left = cluster.nodes().subList(0, 2);
            List<Node> right = cluster.nodes().subList(2, 4);

            cluster.cut(left, right);

            assertRefusesWrites(left, 4);
            assertRefusesWrites(right, 4);
            data.awaitOn(cluster.nodes());
            writeEphemeralInstancesAndHeal(cluster, left, right);
            DurableData.writtenThrough(cluster.node(0), "again").awaitOn(cluster.nodes());
        }
    }

    @Test
    void inASplitOfThreeAndTwoTheThreeGoOn() throws Exception {
        try (Cluster cluster = sandbox.cluster(5).start()) {
            Node leader = cluster.leader();
            leader.program().awaitOutput("survives 2 failures");
            Node follower = cluster.except(leader).get(0);
            List<Node> two = List.of(leader, follower);
            List<Node> three = cluster.except(leader, follower);

            cluster.cut(two, three);

            assertRefusesWrites(two, 5);
            DurableData data = DurableData.writtenThrough(Cluster.leaderOf(three), "during");
            data.awaitOn(three);
            writeEphemeralInstancesAndHeal(cluster, two, three);
            data.awaitOn(cluster.nodes());
        }
    }

    private void writeEphemeralInstancesAndHeal(Cluster cluster, List<Node> left, List<Node> right) throws Exception {
        clientOf(left.get(0)).register("ephemeral", 8001);
        clientOf(right.get(0)).register("ephemeral", 8002);
        awaitPorts(left, "ephemeral", 8001);
        awaitPorts(right, "ephemeral", 8002);

        cluster.heal();

        awaitPorts(cluster.nodes(), "ephemeral", 8001, 8002);
        cluster.awaitWhole();
    }
}
