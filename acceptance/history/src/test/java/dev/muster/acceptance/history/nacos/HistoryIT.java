package dev.muster.acceptance.history.nacos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.HistoryDrill;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

class HistoryIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void whatClientsSeeUnderKillsPausesAndPartitionsKeepsEveryPromise() throws Exception {
        try (Cluster cluster = sandbox.cluster(3)) {
            // Low enough that a node which has been away catches up from a snapshot.
            cluster.nodes().forEach(node -> node.set("muster.log.snapshot-bytes", "16k"));
            NacosWorkload workload = HistoryDrill.run(cluster.start(), plan -> new NacosWorkload(plan, false));

            assertThat(workload.operations())
                    .as("config reads on a node that was out of sync")
                    .filteredOn(read -> workload.kindOf(read).equals("CONFIG Get LOCAL_READ"))
                    .hasSizeGreaterThanOrEqualTo(10);
        }
    }
}
