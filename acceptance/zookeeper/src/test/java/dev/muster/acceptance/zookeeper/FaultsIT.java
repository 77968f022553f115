package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.history.zookeeper.Sessions.TIMEOUT_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.HistoryDrill;
import dev.muster.acceptance.history.zookeeper.Sessions;
import dev.muster.acceptance.history.zookeeper.ZooKeeperWorkload;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryForever;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Clients and Curator's lock under kills, pauses and partitions. No fault lasts as long as a session's timeout, so no
 * session may expire.
 */
@Tag("long")
@Isolated("on two cores, its servers are too slow beside the other projects' suites")
class FaultsIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final AtomicInteger holders = new AtomicInteger();
    private final AtomicLong turns = new AtomicLong();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void theLockStaysExclusiveAndTheHistoryKeepsEveryPromise() throws Exception {
        int port = sandbox.freePort();
        try (Cluster cluster = sandbox.cluster(3)) {
            // Low enough that a node which has been away catches up from a snapshot.
            cluster.nodes().forEach(node -> Servers.serve(node, port).set("muster.log.snapshot-bytes", "16k"));
            cluster.start();
            String all = Sessions.connectString(cluster.nodes(), port);
            try (CuratorFramework first = curator(all);
                    CuratorFramework second = curator(all);
                    CuratorFramework third = curator(all);
                    var rivals = new Loops()) {
                for (CuratorFramework client : List.of(first, second, third)) {
                    var lock = new InterProcessMutex(client, "/lock");
                    rivals.repeat(() -> takeTurn(lock));
                }
                HistoryDrill.run(cluster, plan -> new ZooKeeperWorkload(plan, port));
                rivals.assertRunning();
                long before = turns.get();
                eventually(() -> assertThat(turns).as("turns with the lock").hasValueGreaterThan(before + 10));
            }
        }
        System.out.println(turns + " turns with the lock");
    }

    private static CuratorFramework curator(String connectString) {
        CuratorFramework client =
                CuratorFrameworkFactory.newClient(connectString, TIMEOUT_MS, TIMEOUT_MS, new RetryForever(200));
        client.start();
        return client;
    }

    private void takeTurn(InterProcessMutex lock) throws Exception {
        assertThat(lock.acquire(TIMEOUT_MS, TimeUnit.MILLISECONDS))
                .as("the lock has come in time")
                .isTrue();
        try {
            assertThat(holders.incrementAndGet()).as("holders of the lock").isOne();
            Thread.sleep(50);
            turns.incrementAndGet();
        } finally {
            holders.decrementAndGet();
            lock.release();
        }
    }
}
