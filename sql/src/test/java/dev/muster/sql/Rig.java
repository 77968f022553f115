package dev.muster.sql;

import static org.awaitility.Awaitility.await;

import dev.muster.cluster.NodeAddress;
import dev.muster.config.ConfigListeners;
import dev.muster.consensus.ClusterLink;
import dev.muster.sql.jdbc.Dialect;
import dev.muster.sql.jdbc.Endpoint;
import dev.muster.sql.tables.Tables;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives a test a database of its own, on a server that all tests share, and closes what it opens. */
final class Rig implements BeforeEachCallback, AfterEachCallback {
    /** So long that only notices and the history can bring a change. */
    static final Duration NEVER = Duration.ofHours(1);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private ExtensionContext context;
    private Path folder;
    private int nodes;

    DatabaseServer server;
    String database;
    Duration compareInterval = NEVER;
    Tables.Compatibility compatibility = new Tables.Compatibility(true, true);
    long quotaBytes = Long.MAX_VALUE;
    ConfigListeners listeners = new ConfigListeners();

    @Override
    public void beforeEach(ExtensionContext test) throws IOException {
        context = test;
        folder = Files.createTempDirectory(Path.of("target"), "nodes");
    }

    @Override
    public void afterEach(ExtensionContext test) throws Exception {
        while (!opened.isEmpty()) opened.pop().close();
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(40))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    Rig on(Engine engine) throws SQLException {
        server = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(engine, Rig::start, DatabaseServer.class);
        database = server.createDatabase();
        return this;
    }

    /** For a test that stops or freezes the server. */
    Rig onOwn(Engine engine) throws SQLException {
        server = own(start(engine));
        database = server.createDatabase();
        return this;
    }

    <T extends AutoCloseable> T own(T part) {
        opened.push(part);
        return part;
    }

    DatabaseOptions options() {
        return options(DatabaseServer.USER, DatabaseServer.PASSWORD, server.url(database));
    }

    DatabaseOptions options(String user, String password, String... urls) {
        Dialect dialect = server.engine() == Engine.MARIADB ? Dialect.MYSQL : Dialect.POSTGRESQL;
        List<Endpoint> endpoints = Stream.of(urls)
                .flatMap(url -> Endpoint.parse(dialect, url, user, password).stream())
                .toList();
        return new DatabaseOptions(endpoints, compareInterval, Duration.ofDays(30), compatibility);
    }

    Path folder(String node) {
        return folder.resolve(node);
    }

    /** Starts a standalone node, on the data folder of that name. */
    SqlStores node(String name) throws Exception {
        return node(name, options());
    }

    SqlStores node(String name, DatabaseOptions options) throws Exception {
        SqlStores stores = unstarted(name, options, new NodeAddress("127.0.0.1", 8848 + nodes++), null);
        stores.start();
        return stores;
    }

    SqlStores unstarted(String name, DatabaseOptions options, NodeAddress self, ClusterLink link) throws IOException {
        return own(SqlStores.of(options, new SqlStores.Host(folder(name), () -> quotaBytes, listeners, self, link)));
    }

    /** Another writer, which tells nobody. */
    SqlStores tool() throws IOException {
        return own(SqlStores.openAlone(options(), true));
    }

    Path schema() {
        return Path.of("src/main/resources/dev/muster/sql/jdbc", server.engine().platform() + "-schema.sql");
    }

    void createSchema() throws Exception {
        server.executeScript(database, schema());
    }

    /** The tables as Nacos 2.5 and 3 make them, but for their charset. */
    void createNacosSchema() throws Exception {
        createSchema();
        execute(
                "DROP TABLE muster_claim",
                server.engine() == Engine.MARIADB
                        ? "ALTER TABLE config_info MODIFY tenant_id varchar(128) DEFAULT '', MODIFY c_desc varchar(256)"
                        : "COMMENT ON COLUMN config_info.tenant_id IS NULL");
    }

    void execute(String... statements) throws SQLException {
        server.execute(database, statements);
    }

    List<String> query(String sql) throws SQLException {
        return server.query(database, sql);
    }

    private static DatabaseServer start(Engine engine) {
        try {
            return DatabaseServer.start(engine);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
