package dev.muster.acceptance.database;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.sql.testing.DatabaseServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code muster config migrate}. */
class MigrateIT extends DatabaseDrill {
    private static final int MANY = 3000;

    @Test
    void everythingMovesIntoADatabaseAndBackWithWhatChangedThere() throws Exception {
        Database database = Database.emptyOn(server);
        String file = database.settingsFile(sandbox).toString();
        try (Node node = node().start()) {
            fill(node);
            assertThat(migrate(node, "--to-database", file).awaitExit(0))
                    .contains("are equal: 3 configs, 1 gray variant, 1 namespace, 1 capacity, 2 users, 2 role bindings,"
                            + " 1 permission, 7 history entries.")
                    .doesNotContain(DatabaseServer.PASSWORD);
            assertThat(migrate(node, "--to-database", file).awaitExit(0)).contains("nothing was written");

            node.stop();
            database.give(node).start();
            assertServesWhatWasFilled(node);
            assertThat(migrate(node, "--to-database", file).awaitExit(1)).contains("started without database settings");
            node.api().publish("changing", "in the database");
            node.api().remove("leaving");
            node.api().publish("new", "in the database");

            node.stop();
            Database.takeFrom(node).start();
            assertThat(migrate(node, "--from-database", file).awaitExit(1))
                    .contains(
                            "nothing was written",
                            "config public/DEFAULT_GROUP/changing",
                            "config public/DEFAULT_GROUP/leaving");
            node.api().tryRead("new").hasStatus(404);
            migrate(node, "--from-database", file, "--replace").awaitExit(0);
            assertServesWhatWasFilled(node);
            assertThat(node.api().read("changing")).isEqualTo("in the database");
            assertThat(node.api().read("new")).isEqualTo("in the database");
            node.api().tryRead("leaving").hasStatus(404);
        }
    }

    @Test
    void aLargeStoreMovesThroughAFollowerAndTheSameCommandFinishesWhatAKillCutShort() throws Exception {
        Database old = Database.emptyOn(server).withTables(sandbox);
        old.execute("""
                INSERT INTO config_info (data_id, group_id, tenant_id, type, content)
                WITH RECURSIVE few (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM few WHERE n < 999)
                SELECT CONCAT('many-', a.n * 1000 + b.n), 'DEFAULT_GROUP', 'dev', 'text', RPAD(a.n * 1000 + b.n, 1024, '.')
                FROM few a, few b WHERE a.n < %d""".formatted(MANY / 1000));
        Database next = Database.emptyOn(server).withTables(sandbox);
        String[] out = {
            "config", "migrate", "--to-database", next.settingsFile(sandbox).toString()
        };
        try (Cluster cluster = sandbox.cluster(2).start()) {
            Node follower = cluster.except(cluster.leader()).get(0);

            assertThat(migrate(
                                    follower,
                                    "--from-database",
                                    old.settingsFile(sandbox).toString())
                            .awaitExit(0))
                    .contains("are equal: " + MANY + " configs");
            eventually(() -> cluster.nodes()
                    .forEach(node -> assertThat(node.api().read("many-999", "tenant", "dev"))
                            .startsWith("999.")));

            Program interrupted = sandbox.muster(follower.home(), out);
            eventually(() ->
                    assertThat(next.query("SELECT id FROM config_info LIMIT 1")).isNotEmpty());
            interrupted.kill();
            assertThat(follower.command(out).awaitExit(0)).contains("are equal");
            String everything = "SELECT COUNT(*), SUM(CRC32(CONCAT(data_id, tenant_id, content))) FROM config_info";
            assertThat(next.query(everything)).isEqualTo(old.query(everything));
        }
    }

    @Test
    void whereClientsNeedALoginTheCommandsProveTheSecretInstead() throws Exception {
        try (Node node = node().set(Node.AUTH_ENABLED, true).start()) {
            new Http("http://" + node.address()).get("/muster/api/status").hasStatus(403);
            assertThat(sandbox.muster(sandbox.folder("stranger"), "cluster", "status", "-a", node.address())
                            .awaitExit(1))
                    .contains("--home");

            assertThat(migrate(
                                    node,
                                    "--to-database",
                                    Database.emptyOn(server)
                                            .settingsFile(sandbox)
                                            .toString())
                            .awaitExit(0))
                    .contains("are equal");
            eventually(() -> assertThat(
                            node.http().get("/v3/admin/core/audit").ok().text())
                    .contains("command store/dump"));
        }
    }

    @Test
    void mistakesAreNamedAndWriteNothing() throws Exception {
        Database database = Database.emptyOn(server);
        Path file = database.settingsFile(sandbox);
        try (Node node = node().start()) {
            assertThat(migrate(node, "--from-database", file.toString()).awaitExit(1))
                    .contains(database.location(), "config_info");
            assertThat(migrate(node, "--to-database", file.toString(), "--set", "db.password=x")
                            .awaitExit(1))
                    .contains("not in --set");
            assertThat(database.query("SHOW TABLES")).isEmpty();
            for (String route : List.of("dump", "accounts", "load", "replace-accounts", "remove-namespace")) {
                assertThat(new Http("http://" + node.address())
                                .post("/muster/api/store/" + route)
                                .hasStatus(403)
                                .text())
                        .contains("did not accept the secret");
            }

            Files.writeString(file, Files.readString(file).replace(DatabaseServer.PASSWORD, "mistyped"));
            assertThat(migrate(node, "--to-database", file.toString()).awaitExit(1))
                    .contains("Access denied")
                    .doesNotContain("mistyped");
        }
    }

    private static void fill(Node node) {
        node.http()
                .post("/v3/admin/core/namespace", "namespaceId", "dev", "namespaceName", "开发")
                .data();
        node.http()
                .post("/v3/admin/cs/capacity", "namespaceId", "dev", "quota", 77)
                .data();
        node.api().publish("app.yaml", "a: 1", "tenant", "dev");
        node.api()
                .publish(
                        "app.yaml",
                        "a: 😀\r\n",
                        "tenant",
                        "dev",
                        "type",
                        "yaml",
                        "config_tags",
                        "web,blue",
                        "desc",
                        "The app");
        node.http()
                .with("betaIps", "127.0.0.9")
                .post("/v1/cs/configs", "dataId", "app.yaml", "group", GROUP, "tenant", "dev", "content", "a: beta")
                .ok();
        node.api().publish("changing", "embedded");
        node.api().publish("leaving", "embedded");
        node.api().publish("deleted", "only in history");
        node.api().remove("deleted");
        node.addUser("reader", "a reader's password", "dev:*:*", "r");
    }

    private static void assertServesWhatWasFilled(Node node) {
        Object[] key = {"dataId", "app.yaml", "groupName", GROUP, "namespaceId", "dev", "pageNo", 1, "pageSize", 10};
        var config = node.http().get("/v3/admin/cs/config", key).data();
        assertThat(List.of("content", "type", "configTags", "desc"))
                .map(field -> config.path(field).asText())
                .containsExactly("a: 😀\r\n", "yaml", "web,blue", "The app");
        assertThat(node.http()
                        .get("/v3/admin/cs/config/beta", key)
                        .data()
                        .path("content")
                        .asText())
                .isEqualTo("a: beta");
        assertThat(node.http()
                        .get("/v3/admin/cs/history/list", key)
                        .data()
                        .path("totalCount")
                        .asInt())
                .isEqualTo(3);
        assertThat(node.http()
                        .get("/v3/admin/cs/capacity", "namespaceId", "dev")
                        .data()
                        .path("quota")
                        .asInt())
                .isEqualTo(77);
        assertThat(Json.column(node.http().get("/v3/admin/core/namespace/list").data(), "namespaceShowName"))
                .contains("开发");
        node.login("reader", "a reader's password").ok();
    }
}
