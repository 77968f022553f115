package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.ClientInfo;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RealClientTest {
    private static final List<ACL> OPEN = ZooDefs.Ids.OPEN_ACL_UNSAFE;

    private static TestServer server;
    private static ZooKeeper client;

    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final org.apache.zookeeper.Watcher watcher = event -> {
        if (event.getPath() != null) events.add(event.getType() + " " + event.getPath());
    };

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder, TestServer.OPEN);
        client = server.client();
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    private static String create(String path, CreateMode mode) throws Exception {
        return client.create(path, null, OPEN, mode);
    }

    private void expect(String... expected) throws Exception {
        for (String event : expected) assertThat(events.take()).isEqualTo(event);
    }

    @Test
    void keepsStatsAsZooKeeperDoes() throws Exception {
        Stat created = new Stat();
        client.create("/stat", null, OPEN, CreateMode.PERSISTENT, created);
        assertThat(client.getData("/stat", false, null)).isNull();
        client.delete(create("/stat/a", CreateMode.PERSISTENT), 0);
        assertThat(create("/stat/", CreateMode.EPHEMERAL_SEQUENTIAL)).isEqualTo("/stat/0000000001");
        Stat child = client.exists("/stat/0000000001", false);
        Stat set = client.setData("/stat", new byte[3], 0);

        assertThat(child.getEphemeralOwner()).isEqualTo(client.getSessionId());
        assertThat(set)
                .isEqualTo(new Stat(
                        created.getCzxid(),
                        child.getCzxid() + 1,
                        created.getCtime(),
                        set.getMtime(),
                        1,
                        3,
                        0,
                        0,
                        3,
                        1,
                        child.getCzxid()));
        assertThat(client.getEphemerals("/stat")).containsExactly("/stat/0000000001");
        assertThat(client.getAllChildrenNumber("/zookeeper")).isEqualTo(2);
        assertThat(client.getConfig(false, null)).isEmpty();
    }

    @Test
    void aMultiIsAtomic() throws Exception {
        var create = org.apache.zookeeper.Op.create("/multi", null, OPEN, CreateMode.PERSISTENT);
        var set = org.apache.zookeeper.Op.setData("/multi", new byte[1], 0);
        assertThatThrownBy(() -> client.multi(List.of(create, org.apache.zookeeper.Op.check("/multi", 5), set)))
                .isInstanceOfSatisfying(
                        KeeperException.BadVersionException.class,
                        failure -> assertThat(failure.getResults())
                                .map(result -> ((OpResult.ErrorResult) result).getErr())
                                .containsExactly(0, -103, -2));
        assertThat(client.exists("/multi", false)).isNull();

        Stat stat = ((OpResult.SetDataResult) client.multi(List.of(create, set)).get(1)).getStat();
        assertThat(stat.getMzxid()).isEqualTo(stat.getCzxid());
        assertThat(client.multi(List.of(
                        org.apache.zookeeper.Op.getChildren("/none"), org.apache.zookeeper.Op.getData("/multi"))))
                .containsExactly(new OpResult.ErrorResult(-101), new OpResult.GetDataResult(new byte[1], stat));
    }

    @Test
    void plainWatchesFireOnceAndPersistentOnesUntilRemoved() throws Exception {
        ZooKeeper watching = server.client(watcher);
        watching.exists("/w", true);
        watching.addWatch("/w/deep", AddWatchMode.PERSISTENT_RECURSIVE);
        create("/w", CreateMode.PERSISTENT);
        client.setData("/w", null, -1);
        watching.getChildren("/w", true);
        create("/w/deep", CreateMode.PERSISTENT);
        client.delete(create("/w/deep/er", CreateMode.PERSISTENT), -1);
        expect(
                "NodeCreated /w",
                "NodeCreated /w/deep",
                "NodeChildrenChanged /w",
                "NodeCreated /w/deep/er",
                "NodeDeleted /w/deep/er");

        watching.removeAllWatches("/w/deep", org.apache.zookeeper.Watcher.WatcherType.Any, false);
        watching.getData("/w", true, null);
        client.delete("/w/deep", -1);
        client.delete("/w", -1);
        expect("PersistentWatchRemoved /w/deep", "NodeDeleted /w");
    }

    @Test
    void closingASessionDeletesItsEphemeralNodes() throws Exception {
        ZooKeeper owner = server.client();
        owner.create("/ephemeral", null, OPEN, CreateMode.EPHEMERAL);
        client.exists("/ephemeral", watcher);
        owner.close();
        expect("NodeDeleted /ephemeral");
    }

    @Test
    void containersAndTtlNodesAreSwept() throws Exception {
        create("/unused", CreateMode.CONTAINER);
        create("/used", CreateMode.CONTAINER);
        client.create("/used/ttl", null, OPEN, CreateMode.PERSISTENT_WITH_TTL, null, 50);
        await().atMost(Duration.ofMinutes(1)).until(() -> client.exists("/used", false) == null);
        assertThat(client.exists("/unused", false).getEphemeralOwner()).isZero();
    }

    @Test
    void anAclKeepsOthersFromDataEventsAndHashes() throws Exception {
        ZooKeeper alice = server.client();
        alice.addAuthInfo("digest", "alice:secret".getBytes(UTF_8));
        ZooKeeper other = server.client(watcher);
        create("/acl", CreateMode.PERSISTENT);
        other.addWatch("/acl", AddWatchMode.PERSISTENT_RECURSIVE);
        alice.create("/acl/own", null, ZooDefs.Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
        List<ACL> shared = new ArrayList<>(ZooDefs.Ids.CREATOR_ALL_ACL);
        shared.add(new ACL(ZooDefs.Perms.READ, new Id("ip", "127.0.0.0/8")));
        alice.create("/acl/shared", null, shared, CreateMode.PERSISTENT);

        expect("NodeCreated /acl/shared");
        assertThatThrownBy(() -> other.getData("/acl/own", false, null))
                .isInstanceOf(KeeperException.NoAuthException.class);
        assertThat(other.getACL("/acl/shared", null).get(0).getId()).isEqualTo(new Id("digest", "alice:x"));
        assertThat(alice.getACL("/acl/own", null).get(0).getId().getId())
                .isEqualTo(
                        org.apache.zookeeper.server.auth.DigestAuthenticationProvider.generateDigest("alice:secret"));
        assertThat(alice.whoAmI())
                .containsExactly(new ClientInfo("ip", "127.0.0.1"), new ClientInfo("digest", "alice"));
    }

    @Test
    void answersTheFourLetterWords() throws Exception {
        client.exists("/watched\u4e2d", true);
        String session = "0x" + Long.toHexString(client.getSessionId());
        assertThat(server.word("ruok")).isEqualTo("imok");
        assertThat(server.word("stat"))
                .startsWith("Zookeeper version: 3.9")
                .contains("Clients:\n /127.0.0.1:", "\nMode: standalone\n");
        assertThat(server.word("mntr")).contains("zk_server_state\tstandalone\n");
        assertThat(server.word("wchp")).contains("/watched\u4e2d\n\t" + session + "\n");
        assertThat(server.word("cons")).contains("sid=" + session + ",to=60000");
        assertThat(server.word("dump")).contains(session + "\t60000ms");
        assertThat(server.word("dirs")).matches("datadir_size: [1-9]\\d*\nlogdir_size: [1-9]\\d*\n");
        assertThat(server.word("kill")).contains("not in the whitelist");
        for (String word : PortOptions.WORDS)
            assertThat(server.word(word)).as(word).isNotEmpty();
    }
}
