package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.zookeeper.Sessions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.ExistsResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What sessions and watches outlast in a cluster, and what they do not. */
class SessionsIT {
    private static final int LONG_MS = 120_000;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static Cluster cluster;
    private static int port;

    @BeforeAll
    static void start() throws IOException {
        port = sandbox.freePort();
        cluster = sandbox.cluster(3);
        cluster.nodes().forEach(node -> Servers.serve(node, port));
        cluster.start();
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) cluster.close();
    }

    @Test
    void aSessionMovesToAnotherNodeWithItsEphemeralNodes() throws Exception {
        try (Wire first = owner(address(cluster.node(0)), "/moves");
                Wire second = first.resume(address(cluster.node(1)))) {
            assertThat(second.sessionId()).isEqualTo(first.sessionId());
            Wire.Reply reply = second.call(Request.of(OpCode.exists, new ExistsRequest("/moves", false)));
            assertThat(((ExistsResponse) reply.body().get(0)).getStat().getEphemeralOwner())
                    .isEqualTo(first.sessionId());
        }
    }

    @Test
    void aSessionThatComesBackTooLateHasExpired() throws Exception {
        Wire first = owner(address(cluster.node(0)), "/late");
        // Only now is the timeout made short, so that a slow machine cannot end the session too soon.
        first.resume(address(cluster.node(0)), 4000).close();
        first.close();
        awaitGoneEverywhere("/late");
        try (Wire second = first.resume(address(cluster.node(1)))) {
            assertThat(second.sessionId()).isZero();
        }
    }

    @Test
    void aClientOfAnotherEnsembleIsToldThatItHasExpired() throws Exception {
        var hello = new ConnectRequest(0, 7L << 32, LONG_MS, 0x100_0000_1234L, new byte[16], false);
        for (Node node : cluster.nodes()) {
            try (Wire wire = new Wire(address(node), hello)) {
                assertThat(wire.sessionId()).isZero();
            }
        }
    }

    @Test
    void anEphemeralNodeGoesAlsoOnAFollowerThatWasCutOffWhenItsSessionClosed() throws Exception {
        Node leader = cluster.leader();
        Node follower = cluster.except(leader).get(0);
        try (Wire wire = owner(address(leader), "/closed")) {
            eventually(() -> assertThat(exists(follower, "/closed")).isTrue());
            cluster.partition(follower);
            assertThat(wire.call(Request.of(OpCode.closeSession)).header().getErr())
                    .isZero();
        } finally {
            cluster.heal();
        }
        awaitGoneEverywhere("/closed");
        cluster.awaitWhole();
    }

    @Test
    void aWatcherWhoseLeaderIsKilledKeepsItsSessionAndHearsOfWhatItMissed() throws Exception {
        Node leader = cluster.leader();
        List<Node> followers = cluster.except(leader);
        var events = new ConcurrentLinkedQueue<String>();
        try (ZooKeeper watcher =
                Clients.connect(address(leader), event -> events.add(event.getType() + " " + event.getPath()))) {
            for (String path : List.of("/changed", "/deleted", "/parent", "/same")) {
                Clients.create(watcher, path, "old", CreateMode.PERSISTENT);
                watcher.getData(path, true, null);
            }
            Clients.create(watcher, "/kept", "", CreateMode.EPHEMERAL);
            watcher.getChildren("/parent", true);
            watcher.exists("/created", true);

            leader.kill();
            cluster.leader();
            try (ZooKeeper writer = Clients.connect(Sessions.connectString(followers, port))) {
                writer.setData("/changed", null, -1);
                writer.delete("/deleted", -1);
                Clients.create(writer, "/parent/child", "", CreateMode.PERSISTENT);
                Clients.create(writer, "/created", "", CreateMode.PERSISTENT);
            }
            watcher.updateServerList(Sessions.connectString(followers, port));

            eventually(() -> assertThat(events)
                    .filteredOn(event -> !event.startsWith("None"))
                    .containsExactlyInAnyOrder(
                            "NodeDataChanged /changed",
                            "NodeDeleted /deleted",
                            "NodeChildrenChanged /parent",
                            "NodeCreated /created"));
            assertThat(watcher.exists("/kept", false).getEphemeralOwner()).isEqualTo(watcher.getSessionId());
        } finally {
            cluster.start();
        }
    }

    private static Wire owner(String address, String path) throws IOException {
        Wire wire = Wire.open(address, LONG_MS);
        var create = new CreateRequest(path, null, Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL.toFlag());
        assertThat(wire.call(Request.of(OpCode.create, create)).header().getErr())
                .isZero();
        return wire;
    }

    private static void awaitGoneEverywhere(String path) {
        for (Node node : cluster.nodes())
            eventually(() -> assertThat(exists(node, path)).isFalse());
    }

    private static boolean exists(Node node, String path) throws IOException {
        try (Wire wire = Wire.open(address(node), LONG_MS)) {
            int error = wire.call(Request.of(OpCode.exists, new ExistsRequest(path, false)))
                    .header()
                    .getErr();
            assertThat(error).isIn(0, KeeperException.Code.NONODE.intValue());
            return error == 0;
        }
    }

    private static String address(Node node) {
        return Sessions.connectString(List.of(node), port);
    }
}
