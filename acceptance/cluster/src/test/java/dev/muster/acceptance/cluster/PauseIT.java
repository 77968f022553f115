package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs alone, because other drills' nodes would add pauses of their own. */
@Isolated
class PauseIT extends ThreeNodeDrill {
    @Test
    void aPauseOfHalfASecondCausesNoElection() throws Exception {
        Node leader = cluster.leader();
        leader.api().publish("paused", "warm");
        long epoch = leader.status().path("epoch").asLong();

        for (Node paused : cluster.nodes()) {
            paused.pauseFor(Duration.ofMillis(500));

            leader.api().publish("paused", paused.address());
            throughout(
                    Duration.ofSeconds(2),
                    () -> assertThat(cluster.nodes())
                            .as("epochs after a pause of %s, with %s leading", paused, leader)
                            .map(node -> node.status().path("epoch").asLong())
                            .containsOnly(epoch));
        }
    }

    @Test
    void aFrozenLeaderIsReplacedAndFollowsWhenItWakes() throws Exception {
        Node frozen = cluster.leader();
        DurableData data;
        frozen.pause();
        try {
            data = DurableData.writtenThrough(Cluster.leaderOf(cluster.except(frozen)), "while-frozen");
        } finally {
            frozen.resume();
        }

        cluster.awaitWhole();
        data.awaitOn(cluster.nodes());
    }
}
