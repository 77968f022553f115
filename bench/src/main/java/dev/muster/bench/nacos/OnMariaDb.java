package dev.muster.bench.nacos;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Shell;
import dev.muster.bench.servers.Side;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A side whose configs are in MariaDB, in the tables that its distribution ships. The settings are those of the example
 * in Nacos's application.properties; they also overrule the embedded storage that {@link NacosSide} asks for. Each side has
 * a server of its own, since one that was shared would make it pay for the other's purges and frozen transactions.
 */
final class OnMariaDb implements Side {
    private static final String URL_PARAMETERS = "?characterEncoding=utf8&connectTimeout=1000&socketTimeout=3000"
            + "&autoReconnect=true&useUnicode=true&useSSL=false&serverTimezone=UTC";

    private final Side product;
    private final Path schema;
    private @Nullable DatabaseServer server;
    private String database = "";

    OnMariaDb(Side product, Path distribution) {
        this.product = product;
        this.schema = distribution.resolve("conf/mysql-schema.sql");
    }

    @Override
    public String name() {
        return product.name();
    }

    @Override
    public void checkPresent() throws IOException {
        product.checkPresent();
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        if (node.equals(all.get(0))) replaceServer();
        ProcessBuilder command = product.install(node, all);
        List<String> settings = List.of(
                "spring.sql.init.platform=mysql",
                "db.num=1",
                "db.url.0=jdbc:mysql://" + Node.HOST + ":" + server().port() + "/" + database + URL_PARAMETERS,
                "db.user=" + DatabaseServer.USER,
                "db.password=" + DatabaseServer.PASSWORD);
        Files.write(node.home().resolve("conf/application.properties"), settings, APPEND);
        return command;
    }

    private void replaceServer() throws IOException {
        release();
        server = DatabaseServer.start(Engine.MARIADB);
        try {
            database = server().createDatabase();
            server().executeScript(database, schema);
        } catch (SQLException e) {
            throw new IOException("cannot create the tables of " + schema + ": " + e.getMessage(), e);
        }
    }

    /** A node that was frozen may have to connect to its database again. */
    @Override
    public void checkServing(List<Node> all) throws IOException {
        product.checkServing(all);
        for (Node node : all) {
            NacosHttp.call(node, "POST", "/nacos/v1/cs/configs?dataId=serving&content=yes&group=" + Fixtures.GROUP);
        }
    }

    void execute(String sql) throws SQLException {
        server().execute(database, sql);
    }

    long count(String table) throws SQLException {
        return Long.parseLong(
                server().query(database, "SELECT COUNT(*) FROM " + table).get(0));
    }

    @Override
    public Duration calm() {
        return product.calm();
    }

    @Override
    public boolean endsWhileStarting() {
        return product.endsWhileStarting();
    }

    @Override
    public void signalOthers(String name) throws IOException {
        if (server != null) Shell.signal(name, server.process().pid());
    }

    @Override
    public void release() throws IOException {
        signalOthers("CONT");
        if (server != null) server.close();
        server = null;
    }

    private DatabaseServer server() {
        return Objects.requireNonNull(server, "not installed");
    }
}
