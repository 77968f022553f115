package dev.muster.acceptance.etcd;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.HistoryDrill;
import dev.muster.acceptance.history.etcd.EtcdWorkload;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("long")
class HistoryIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void callsAreLinearizableAndWatchesHaveNoGapUnderKillsPausesAndPartitions() throws Exception {
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            HistoryDrill.run(cluster, plan -> new EtcdWorkload(plan, port));
        }
    }
}
