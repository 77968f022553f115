package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.acceptance.history.zookeeper.Sessions;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A cluster that serves all three protocols, set up by the run's properties: {@code muster.nodes}, and {@code
 * muster.configs=mariadb}. Its nodes are not yet started.
 */
final class Stage implements AutoCloseable {
    private static final int NODES = Integer.getInteger("muster.nodes", 3);
    private static final String CONFIGS = System.getProperty("muster.configs", "embedded");

    final Cluster cluster;
    final int etcdPort;
    final int zooKeeperPort;
    /** Null if the configs are in the embedded store. */
    final DatabaseServer database;

    private final Evidence evidence;
    private final Map<String, Object> settings = new LinkedHashMap<>();

    Stage(Sandbox sandbox, Evidence evidence) throws IOException, SQLException {
        assertThat(CONFIGS).as("muster.configs").isIn("embedded", "mariadb");
        this.evidence = evidence;
        cluster = sandbox.cluster(NODES);
        etcdPort = sandbox.freePort();
        zooKeeperPort = sandbox.freePort();
        settings.put("muster.etcd.port", etcdPort);
        settings.put("muster.zookeeper.port", zooKeeperPort);
        settings.put("muster.zookeeper.max-session-timeout-ms", Sessions.TIMEOUT_MS);
        database = CONFIGS.equals("mariadb") ? DatabaseServer.start(Engine.MARIADB) : null;
        if (database != null) {
            settings.put("spring.sql.init.platform", database.engine().platform());
            settings.put("db.url.0", database.url(database.createDatabase()));
            settings.put("db.user", DatabaseServer.USER);
            settings.put("db.password", DatabaseServer.PASSWORD);
        }
        cluster.nodes().forEach(this::equip);
        evidence.note("%d nodes on %s, with %s configs".formatted(NODES, Consensus.ofThisRun(), CONFIGS));
    }

    /** Also for the nodes that come later. */
    Stage set(String key, Object value) {
        settings.put(key, value);
        cluster.nodes().forEach(this::equip);
        return this;
    }

    Node equip(Node node) {
        settings.forEach(node::set);
        return node.environment(
                "MUSTER_LOG_FILE", evidence.file(node.host() + ".log").toString());
    }

    /** Returns once configs can be published, for which the tables may have to be made first. */
    void start() throws IOException {
        for (Node node : cluster.start().nodes()) eventually(() -> node.api().publish("started", node.host()));
    }

    List<Node> nodes() {
        return cluster.nodes();
    }

    String nacosAddresses() {
        return Cluster.addresses(nodes());
    }

    Grpc etcd(Node node) {
        return new Grpc(node.host(), etcdPort);
    }

    @Override
    public void close() throws IOException {
        try (database) {
            cluster.close();
        }
    }
}
