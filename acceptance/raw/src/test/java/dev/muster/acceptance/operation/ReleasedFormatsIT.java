package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The fixtures were written by a release and are never made again: format 1 by 0.1.0, and format 2 by 0.2.0. One set of data
 * is in the snapshot, one in the log. The log of format 2 was written with the clock in 2099, so that its locks are still held.
 */
class ReleasedFormatsIT {
    private static final Path FIXTURES = Path.of("src/test/resources").toAbsolutePath();
    private static final List<String> SETS = List.of("snapshotted", "logged");

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aDataFolderOfFormatOneOpensWhole() throws IOException {
        try (Node node = sandbox.node().consensus(Consensus.RAFT)) {
            unpack("format-1/data.tar.gz", node);

            assertFormatOne(node.start());
        }
    }

    @Test
    void aBackupOfFormatOneRestoresWhole() throws IOException {
        try (Node node = sandbox.node()) {
            restore("format-1/backup.snap", node);

            assertFormatOne(node.start());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDataFolderOfFormatTwoOpensWhole(Consensus engine) throws Exception {
        try (Node node = sandbox.node().consensus(engine)) {
            unpack("format-2/" + engine + ".tar.gz", node);

            assertFormatTwo(node, false);
            for (String name : SETS) new ReleasedNacosData(node, name).assertAuditTrail();
        }
    }

    @Test
    void aBackupOfFormatTwoRestoresWhole() throws Exception {
        try (Node node = sandbox.node()) {
            restore("format-2/backup.snap", node);

            assertFormatTwo(node, true);
        }
    }

    @Test
    void theLocalCopyOfADatabaseIsServedWhileThatIsDown() throws IOException {
        try (Node node = sandbox.node()
                .set("spring.sql.init.platform", "mysql")
                .set("db.url", "jdbc:mysql://127.0.0.1:" + sandbox.freePort() + "/nacos")
                .set("db.user", "muster")
                .set("db.password", Node.ADMIN_PASSWORD)) {
            unpack("format-2/database.tar.gz", node);

            var data = new ReleasedNacosData(node.start(), "copied");
            assertThat(node.api().read("copied")).isEqualTo("你好\r\n");
            data.assertNamespaceAndVariants();
            data.assertAccounts();
        }
    }

    private static void assertFormatOne(Node node) {
        for (String name : SETS) {
            var data = new ReleasedNacosData(node, name);
            data.assertConfigs();
            data.assertService();
        }
        node.api().publish("new", "written on top");
    }

    private static void assertFormatTwo(Node node, boolean fromBackup) throws Exception {
        int etcdPort = sandbox.freePort();
        int zooKeeperPort = sandbox.freePort();
        assertFormatOne(node.set("muster.etcd.port", etcdPort)
                .set("muster.zookeeper.port", zooKeeperPort)
                .start());
        for (String name : SETS) {
            var data = new ReleasedNacosData(node, name);
            data.assertNamespaceAndVariants();
            data.assertAccounts();
            data.assertOverride();
            data.assertLock();
            var stores = new ReleasedStoreData(node, name, fromBackup);
            stores.assertKeys(etcdPort, SETS.indexOf(name));
            stores.assertZnodes(zooKeeperPort);
        }
    }

    private static void unpack(String fixture, Node node) throws IOException {
        sandbox.execute(
                "tar",
                "--no-same-owner",
                "-xzf",
                FIXTURES.resolve(fixture).toString(),
                "-C",
                node.home().toString());
    }

    private static void restore(String fixture, Node node) throws IOException {
        node.command("snapshot", "restore", FIXTURES.resolve(fixture).toString())
                .awaitExit(0);
    }
}
