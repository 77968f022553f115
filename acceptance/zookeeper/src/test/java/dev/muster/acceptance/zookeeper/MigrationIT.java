package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.curator.ensemble.fixed.FixedEnsembleProvider;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.nodes.PersistentNode;
import org.apache.curator.retry.RetryForever;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.StatsTrack;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.cli.SetQuotaCommand;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The steps of docs/zookeeper-migrating.md, from three real ZooKeeper servers to three nodes, with a client left running. */
@Tag("long")
@Isolated("on two cores, its servers are too slow beside the other projects' suites")
class MigrationIT {
    private static final String SECRET = "of this ensemble alone";
    private static final int BATCHES = 3;
    private static final int BATCH = 2000;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void anEnsembleMovesWithItsClients() throws Exception {
        try (var old = new Ensemble(sandbox, 4, 3);
                var fresh = new Ensemble(sandbox, 5, 3)) {
            String[] both = {
                "enforceQuota=true", "DigestAuthenticationProvider.superDigest=" + Servers.digest(Servers.SUPER_LOGIN)
            };
            old.addToAll(both).startZooKeeper();
            fill(old);
            fresh.addToAll(both)
                    .addToAll("muster.peer.secret=" + SECRET, "muster.zookeeper.auth=open")
                    .startMuster(Map.of());
            var servers = new FixedEnsembleProvider(old.connectString());
            try (CuratorFramework running = CuratorFrameworkFactory.builder()
                            .ensembleProvider(servers)
                            .retryPolicy(new RetryForever(200))
                            .build();
                    var presence = new PersistentNode(running, CreateMode.EPHEMERAL, false, "/worker", new byte[0])) {
                running.start();
                presence.start();
                eventually(() -> assertThat(presence.getActualPath()).isNotNull());

                assertThat(runImport(old, fresh.address(1), "wrong").awaitExit(1))
                        .contains("read /guarded", "the password of super is wrong");
                assertThat(runImport(old, fresh.address(2), "test").awaitExit(0))
                        .contains("left out 1 ephemeral", "no difference");
                running.delete().forPath("/dropped");
                Stat last = running.setData().forPath("/jobs", "last".getBytes(UTF_8));
                assertThat(last.getMzxid()).isGreaterThan(1L << 32);
                assertThat(runImport(old, fresh.address(3), "test").awaitExit(0))
                        .contains("no difference");

                fresh.close();
                fresh.startMuster(Map.of());
                servers.setConnectionString(fresh.connectString());
                old.close();
                for (int id = 1; id <= 3; id++) assertCopy(fresh.address(id), last, running);
                assertThat(running.create()
                                .withMode(CreateMode.PERSISTENT_SEQUENTIAL)
                                .forPath("/jobs/"))
                        .isEqualTo("/jobs/%010d".formatted(BATCHES * BATCH));
            }
            assertThat(Ensemble.muster(
                                    sandbox,
                                    Map.of("MUSTER_PEER_SECRET", SECRET),
                                    List.of(
                                            "snapshot",
                                            "save",
                                            "backup",
                                            "--address",
                                            fresh.host(1) + ":" + (fresh.quorumPort - 1001)))
                            .awaitExit(0))
                    .contains("backup");
        }
    }

    private static void fill(Ensemble old) throws Exception {
        try (ZooKeeper client = Clients.superUser(old.connectString(), Servers.SUPER_LOGIN)) {
            for (String path : List.of("/jobs", "/dropped", "/limited"))
                Clients.create(client, path, "", CreateMode.PERSISTENT);
            Op job = Op.create("/jobs/", new byte[100], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL);
            for (int i = 0; i < BATCHES; i++) client.multi(Collections.nCopies(BATCH, job));
            client.create("/guarded", new byte[0], Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
            var limits = new StatsTrack();
            limits.setCountHardLimit(1);
            SetQuotaCommand.createQuota(client, "/limited", limits);
        }
    }

    private static void assertCopy(String address, Stat last, CuratorFramework running) throws Exception {
        try (ZooKeeper client = Clients.connect(address)) {
            assertThat(client.exists("/jobs", false)).isEqualTo(last);
            assertThat(client.getAllChildrenNumber("/jobs")).isEqualTo(BATCHES * BATCH);
            assertThat(client.exists("/dropped", false)).isNull();
            assertThatThrownBy(() -> Clients.read(client, "/guarded"))
                    .isInstanceOf(KeeperException.NoAuthException.class);
            assertThatThrownBy(() -> Clients.create(client, "/limited/more", "", CreateMode.PERSISTENT))
                    .isInstanceOf(KeeperException.QuotaExceededException.class);
            assertThat(Clients.read(client, ZooDefs.CONFIG_NODE))
                    .contains("127.0.5.")
                    .doesNotContain("127.0.4.");
            eventually(() -> assertThat(client.exists("/worker", false).getEphemeralOwner())
                    .as("the running client has started anew")
                    .isEqualTo(running.getZookeeperClient().getZooKeeper().getSessionId()));
            assertThat(client.exists("/worker", false).getCzxid()).isGreaterThan(last.getMzxid());
        }
    }

    private static Program runImport(Ensemble old, String to, String password) throws IOException {
        return Ensemble.muster(
                sandbox,
                Map.of("MUSTER_PEER_SECRET", SECRET, "ZOOKEEPER_PASSWORD", password),
                List.of("import", "zookeeper", old.connectString(), "--to", to, "--from-user", "super"));
    }
}
