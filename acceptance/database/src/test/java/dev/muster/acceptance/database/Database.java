package dev.muster.acceptance.database;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.sql.testing.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One database of a server, as an operator sees it. */
record Database(DatabaseServer server, String name) {
    static Database emptyOn(DatabaseServer server) throws SQLException {
        return new Database(server, server.createDatabase());
    }

    /** Creates the tables from the schema in the package. */
    Database withTables(Sandbox sandbox) throws IOException, SQLException {
        String schema = sandbox.execute(
                "tar", "xzOf", System.getProperty("muster.tarball"), "--wildcards", "*/conf/mysql-schema.sql");
        server.executeScript(name, Files.writeString(sandbox.folder("schema").resolve("schema.sql"), schema));
        return this;
    }

    /** Counts from the node's next start. */
    Node give(Node node) {
        settings().forEach(node::set);
        return node;
    }

    static Node takeFrom(Node node) {
        return node.unset("spring.sql.init.platform")
                .unset("db.url.0")
                .unset("db.user")
                .unset("db.password");
    }

    /** Gives the node a login that holds only these privileges. */
    Node giveLimited(Node node, String privileges) throws SQLException {
        execute(
                "CREATE USER IF NOT EXISTS %s@'127.0.0.1' IDENTIFIED BY '%s'".formatted(name, DatabaseServer.PASSWORD),
                "GRANT %2$s ON %1$s.* TO %1$s@'127.0.0.1'".formatted(name, privileges));
        return give(node).set("db.user", name);
    }

    Path settingsFile(Sandbox sandbox) throws IOException {
        return Files.write(
                sandbox.folder("settings").resolve("database.properties"),
                settings().entrySet().stream().map(Object::toString).toList());
    }

    String url() {
        return server.url(name);
    }

    /** As nodes name it in messages. */
    String location() {
        return "127.0.0.1:" + server.port() + "/" + name;
    }

    void execute(String... statements) throws SQLException {
        server.execute(name, statements);
    }

    List<String> query(String sql) throws SQLException {
        return server.query(name, sql);
    }

    /** The distinct contents in the rows of that name: the default namespace may have a row for each of its spellings. */
    List<String> stored(String dataId) throws SQLException {
        return query("SELECT DISTINCT content FROM config_info WHERE data_id = '" + dataId + "'");
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("spring.sql.init.platform", server.engine().platform());
        settings.put("db.url.0", url());
        settings.put("db.user", DatabaseServer.USER);
        settings.put("db.password", DatabaseServer.PASSWORD);
        return settings;
    }
}
