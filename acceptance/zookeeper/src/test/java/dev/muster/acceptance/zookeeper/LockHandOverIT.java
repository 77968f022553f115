package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.PATIENCE;
import static dev.muster.acceptance.harness.Await.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.zookeeper.Sessions;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryForever;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Faults that outlast the session of a lock's holder, who can reach only the harmed node. */
@Tag("long")
@Isolated("on two cores, its servers are too slow beside the other projects' suites")
class LockHandOverIT {
    private static final int HOLDER_TIMEOUT_MS = 12_000;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private Cluster cluster;
    private int port;

    private interface Step {
        void take() throws Exception;
    }

    @Test
    @Timeout(value = 900)
    void theHolderIsWarnedBeforeAnotherGetsTheLock() throws Exception {
        port = sandbox.freePort();
        try (Cluster three = sandbox.cluster(3)) {
            cluster = three;
            cluster.nodes().forEach(node -> Servers.serve(node, port));
            cluster.start();
            Node follower = cluster.except(cluster.leader()).get(0);
            handOver("/cut-off-follower", follower, () -> cluster.partition(follower), cluster::heal);
            Node cutOff = cluster.leader();
            handOver("/cut-off-leader", cutOff, () -> cluster.partition(cutOff), cluster::heal);
            Node paused = cluster.leader();
            handOver("/paused-leader", paused, paused::pause, paused::resume);
        }
    }

    private void handOver(String path, Node harmed, Step harm, Step mend) throws Exception {
        try (CuratorFramework holder = start(List.of(harmed), HOLDER_TIMEOUT_MS);
                CuratorFramework waiter = start(cluster.except(harmed), Clients.SESSION_TIMEOUT_MS)) {
            new InterProcessMutex(holder, path).acquire();
            long session = holder.getZookeeperClient().getZooKeeper().getSessionId();
            var warned = new AtomicBoolean();
            holder.getConnectionStateListenable().addListener((client, state) -> warned.set(!state.isConnected()));

            harm.take();
            var lock = new InterProcessMutex(waiter, path);
            assertThat(lock.acquire(PATIENCE.toSeconds(), SECONDS)).as(path).isTrue();
            assertThat(warned).as("the holder of %s knows", path).isTrue();

            mend.take();
            cluster.awaitWhole();
            eventually(() -> assertThat(holder.getChildren().forPath(path)).hasSize(1));
            assertThat(holder.getZookeeperClient().getZooKeeper().getSessionId())
                    .isNotEqualTo(session);
            lock.release();
        }
    }

    private CuratorFramework start(List<Node> nodes, int timeoutMs) {
        CuratorFramework client = CuratorFrameworkFactory.newClient(
                Sessions.connectString(nodes, port), timeoutMs, timeoutMs, new RetryForever(200));
        client.start();
        return client;
    }
}
