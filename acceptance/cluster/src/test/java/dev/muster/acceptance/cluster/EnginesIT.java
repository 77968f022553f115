package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** {@code muster.consensus}. The other drills run on ZAB when asked to. */
class EnginesIT extends Drill {
    @Test
    void aSnapshotMovesDataFromRaftToAZabClusterThatOutlivesItsLeader() throws IOException {
        Path file = sandbox.folder("backups").resolve("backup");
        DurableData fromRaft;
        try (Node node = sandbox.node().consensus(Consensus.RAFT).start()) {
            fromRaft = DurableData.writtenThrough(node, "from-raft");
            node.command("snapshot", "save", file.toString(), "-a", node.address())
                    .awaitExit(0);
            node.stop();
            assertThat(node.consensus(Consensus.ZAB).refusal())
                    .contains("was created with muster.consensus=raft", "restore");
        }

        try (Cluster cluster = sandbox.cluster(3).consensus(Consensus.ZAB)) {
            cluster.node(0).command("snapshot", "restore", file.toString()).awaitExit(0);
            cluster.start();
            fromRaft.awaitOn(cluster.nodes());

            Node former = cluster.leader();
            former.kill();
            Node leader = Cluster.leaderOf(cluster.except(former));
            DurableData fromZab = DurableData.writtenThrough(leader, "from-zab");
            former.start();
            fromZab.awaitOn(cluster.nodes());

            eventually(() -> assertThat(former.command("cluster", "status").awaitExit(0))
                    .containsPattern(
                            "The log runs on ZAB. This node: (follower|leader), epoch \\d+, last zxid \\d+:\\d+\\."));
            eventually(() -> {
                Node leading = cluster.leader();
                String[] zxid = leading.status().path("lastEntry").asText().split(":", 2);
                assertThat(leading.http().get("/actuator/prometheus").ok().text())
                        .contains("muster_log_role{engine=\"zab\",role=\"leader\"} 1")
                        .containsPattern("muster_log_last_entry_epoch " + zxid[0] + "\\b")
                        .containsPattern("muster_log_last_entry_index " + zxid[1] + "\\b");
            });

            Node observer = cluster.grow().consensus(Consensus.ZAB).start();
            leader.command("cluster", "add", "--observer", observer.address()).awaitExit(0);
            fromZab.awaitOn(List.of(observer));
            assertThat(leader.command("cluster", "status").awaitExit(0))
                    .containsPattern(Pattern.quote(observer.address()) + " +learner +UP");
        }
    }
}
