package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.assertRefusesWrites;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.config.ConfigService;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One node of three is cut off from the others, while clients reach all. */
class PartitionIT extends ThreeNodeDrill {
    private static final Duration SKEW = Duration.ofMinutes(1);

    @Override
    void configure() throws IOException {
        cluster.node(0).skew(SKEW);
    }

    @Test
    void bothSidesTakeEphemeralWritesAndConvergeWhateverTheClocksSay() throws Exception {
        new SkewedPartition(this, cluster).run(Duration.ofSeconds(2), Duration.ZERO);
    }

    @Test
    void theMinorityServesReadsAndRefusesWritesWhileTheMajorityGoesOn() throws Exception {
        Node alone = cluster.except(cluster.leader()).get(0);
        List<Node> majority = cluster.except(alone);
        DurableData before = DurableData.writtenThrough(alone, "before");
        NamingClient naming = clientOf(alone);
        ConfigService config = clients.config(alone.address());

        cluster.partition(alone);

        assertRefusesWrites(List.of(alone), 3);
        assertThatThrownBy(() -> naming.registerPersistent("refused", 8002))
                .hasMessageContaining("sees 1 of", "needs 2");
        assertThat(config.publishConfig("refused", GROUP, "x")).isFalse();
        DurableData during = DurableData.writtenThrough(Cluster.leaderOf(majority), "during");
        during.awaitOn(majority);
        before.awaitOn(List.of(alone));
        assertThat(naming.query("before")).containsExactly(8001);
        // "Not found" would make a client wipe its copy.
        alone.api().tryRead("during").hasStatus(503);
        alone.http().get("/v3/admin/core/state/readiness").ok();

        cluster.heal();

        during.awaitOn(cluster.nodes());
        awaitPorts(cluster.nodes(), "refused");
        eventually(() ->
                cluster.nodes().forEach(node -> node.api().tryRead("refused").hasStatus(404)));
    }

    @Test
    void whatOnlyACutOffLeaderHeldIsRolledBack() throws Exception {
        Node leader = cluster.leader();
        DurableData.writtenThrough(leader, "rolled-back");

        cluster.partition(leader);
        // It goes on leading for a second, so it appends this write, and cannot commit it.
        leader.api().tryRegister("rolled-back", 8002, "ephemeral", false).hasStatus(503);
        Cluster.leaderOf(cluster.except(leader)).api().register("rolled-back", 8003, "ephemeral", false);
        assertThat(leader.api().ports("rolled-back")).containsExactly(8001);
        cluster.heal();

        cluster.awaitWhole();
        leader.api().register("rolled-back", 8004, "ephemeral", false);
        awaitPorts(cluster.nodes(), "rolled-back", 8001, 8003, 8004);
    }
}
