package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code muster import zookeeper}, from the real ZooKeeper. */
class ImportIT {
    private static final int CHILDREN = 2000;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static String source;
    private static ZooKeeper original;

    @BeforeAll
    static void fillZooKeeper() throws Exception {
        source = Servers.zooKeeper(sandbox);
        original = Clients.superUser(source, Servers.SUPER_LOGIN);
        Clients.create(original, "/queue", "", CreateMode.PERSISTENT);
        original.multi(Collections.nCopies(
                CHILDREN,
                Op.create("/queue/job-", new byte[100], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL)));
        original.delete("/queue/job-0000001999", -1);
        Clients.create(original, "/queue/worker", "", CreateMode.EPHEMERAL);
        original.create("/null", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        original.create("/large", new byte[1_000_000], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        Clients.create(original, "/配置", "old", CreateMode.PERSISTENT);
        original.setData("/配置", "新".getBytes(UTF_8), 0);
        try (ZooKeeper alice = alice(source)) {
            var acl = new ArrayList<>(Ids.CREATOR_ALL_ACL);
            acl.addAll(Ids.READ_ACL_UNSAFE);
            alice.create("/guarded", new byte[0], acl, CreateMode.PERSISTENT);
        }
    }

    @AfterAll
    static void leaveZooKeeper() throws InterruptedException {
        if (original != null) original.close();
    }

    @Test
    void aNodeTakesOverTheTreeAndTheClients() throws Exception {
        int port = sandbox.freePort();
        String address = "127.0.0.1:" + port;
        Node node = sandbox.node().set("muster.zookeeper.port", port).start();
        String to = "--to=" + address;

        assertThat(runImport(node, source, to, "--set=muster.peer.secret=guess").awaitExit(1))
                .contains("has another peer secret");
        assertThat(runImport(node, source, to).awaitExit(1))
                .contains("hides the password hashes in the ACL of /guarded", "--from-user");
        assertThat(runImport(node, source + "/queue/", to, "--json").awaitExit(0))
                .contains("\"copied\":2001", "\"differences\":0");
        assertThat(runImport(node, source, to, "--from-user=super").awaitExit(0))
                .contains("Copied 2007 znodes, and left out 1 ephemeral", "no difference");
        assertThat(runImport(node, address, to).awaitExit(1)).contains("are one cluster");

        node.kill();
        node.start();
        assertCopy(address);
        try (ZooKeeper running = Clients.connect(source)) {
            running.exists("/null", false);
            running.updateServerList(address);
            eventually(() ->
                    assertThat(running.getState()).as("told to start anew").isEqualTo(ZooKeeper.States.CLOSED));
        }
        assertThat(runImport(node, source, to, "--from-user=super").awaitExit(1))
                .contains("clients have written znodes");
    }

    private static void assertCopy(String address) throws Exception {
        try (ZooKeeper copy = Clients.connect(address);
                ZooKeeper alice = alice(address)) {
            copy.sync("/");
            for (String path : List.of("/null", "/large", "/配置", "/guarded", "/queue/job-0000000007")) {
                var was = new Stat();
                var is = new Stat();
                assertThat(copy.getData(path, false, is)).as(path).isEqualTo(original.getData(path, false, was));
                assertThat(is).as(path).isEqualTo(was);
            }
            assertThat(copy.getChildren("/queue", false)).hasSize(CHILDREN - 1).doesNotContain("worker");
            assertThatThrownBy(() -> copy.setData("/guarded", null, -1))
                    .isInstanceOf(KeeperException.NoAuthException.class);
            assertThat(alice.setData("/guarded", null, 0).getMzxid())
                    .isGreaterThan(original.exists("/", false).getPzxid());
            assertThat(Clients.create(copy, "/queue/job-", "", CreateMode.PERSISTENT_SEQUENTIAL))
                    .isEqualTo("/queue/job-0000002001");
        }
    }

    private static Program runImport(Node node, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of("import", "zookeeper", "--home=" + node.home()));
        command.addAll(List.of(arguments));
        return Ensemble.muster(sandbox, Map.of("ZOOKEEPER_PASSWORD", "test"), command);
    }

    private static ZooKeeper alice(String address) throws IOException {
        ZooKeeper alice = Clients.connect(address);
        alice.addAuthInfo("digest", "alice:secret".getBytes(UTF_8));
        return alice;
    }
}
