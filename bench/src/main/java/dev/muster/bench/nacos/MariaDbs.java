package dev.muster.bench.nacos;

import dev.muster.bench.servers.Node;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A MariaDB with default settings for each deployment, known by its first node. One that was shared would make a side
 * pay for the other's purges and frozen transactions.
 */
final class MariaDbs implements AutoCloseable {
    private record Database(DatabaseServer server, String name) {}

    private final Map<Node, Database> databases = new HashMap<>();

    /** Replaces the deployment's server, if it has one. */
    void create(Node first, Path schema) throws IOException {
        Database old = databases.remove(first);
        if (old != null) {
            old.server.close();
        }
        DatabaseServer server = DatabaseServer.start(Engine.MARIADB);
        try {
            var database = new Database(server, server.createDatabase());
            databases.put(first, database);
            server.executeScript(database.name, schema);
        } catch (SQLException e) {
            throw new IOException("cannot create the tables of " + schema + ": " + e.getMessage(), e);
        }
    }

    List<String> settings(Node first, String urlParameters) {
        Database database = of(first);
        return List.of(
                "spring.sql.init.platform=mysql",
                "db.num=1",
                "db.url.0=jdbc:mysql://" + Node.HOST + ":" + database.server.port() + "/" + database.name
                        + urlParameters,
                "db.user=" + DatabaseServer.USER,
                "db.password=" + DatabaseServer.PASSWORD);
    }

    void execute(Node first, String sql) throws SQLException {
        of(first).server.execute(of(first).name, sql);
    }

    long count(Node first, String table) throws SQLException {
        return Long.parseLong(of(first)
                .server
                .query(of(first).name, "SELECT COUNT(*) FROM " + table)
                .get(0));
    }

    private Database of(Node first) {
        return Objects.requireNonNull(databases.get(first));
    }

    @Override
    public void close() throws IOException {
        for (Database database : databases.values()) {
            database.server.close();
        }
    }
}
