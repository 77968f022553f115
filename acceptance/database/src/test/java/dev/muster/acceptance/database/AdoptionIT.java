package dev.muster.acceptance.database;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.TIMEOUT_MS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.sdk.Contents;
import dev.muster.sql.testing.DatabaseServer;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Nodes with the settings of a Nacos. The shared one has old tables: 3-byte utf8, blind to letter case, and in use. */
class AdoptionIT extends DatabaseDrill {
    private Database database;
    private Node node;

    @BeforeAll
    void adopt() throws Exception {
        database = Database.emptyOn(server).withTables(sandbox);
        for (String table : List.of("config_info", "config_info_gray", "his_config_info", "config_tags_relation")) {
            database.execute("ALTER TABLE " + table + " CONVERT TO CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci");
        }
        database.execute(
                "INSERT INTO tenant_info (kp, tenant_id, tenant_name, gmt_create, gmt_modified) VALUES ('1', 'dev', '开发', 1, 1)",
                """
                INSERT INTO config_info (data_id, group_id, tenant_id, content, md5, type) VALUES
                ('App.yaml', 'DEFAULT_GROUP', '', 'a: 二', MD5('a: 二'), 'yaml'),
                ('App.yaml', 'DEFAULT_GROUP', 'dev', 'a: dev', MD5('a: dev'), 'yaml')""",
                """
                INSERT INTO his_config_info (id, data_id, group_id, tenant_id, content, md5, op_type, src_user) VALUES
                (0, 'App.yaml', 'DEFAULT_GROUP', '', 'a: 一', MD5('a: 一'), 'I', 'ops'),
                (1, 'App.yaml', 'DEFAULT_GROUP', '', 'a: 一', MD5('a: 一'), 'U', 'ops')""");
        node = node();
        Files.writeString(
                Files.createDirectories(node.home().resolve("conf")).resolve("application.properties"),
                """
                server.servlet.contextPath=/nacos
                server.error.include-message=ALWAYS
                ### The database
                spring.datasource.platform=mysql
                db.num=1
                db.url.0=jdbc:mysql://%s?characterEncoding=utf8&connectTimeout=1000&socketTimeout=3000\
                &autoReconnect=true&useUnicode=true&useSSL=false&serverTimezone=UTC&allowPublicKeyRetrieval=true
                db.user.0=%s
                db.password.0=%s
                db.pool.config.connectionTimeout=30000
                db.pool.config.validationTimeout=10000
                db.pool.config.maximumPoolSize=20
                db.pool.config.minimumIdle=2
                nacos.config.push.maxRetryTime=50
                server.tomcat.accesslog.pattern=%%h %%l %%u %%t "%%r" %%s %%b %%D %%{User-Agent}i
                server.tomcat.basedir=file:.
                nacos.core.auth.system.type=nacos
                nacos.core.auth.enabled=false
                nacos.core.auth.server.identity.key=
                nacos.core.auth.server.identity.value=
                nacos.core.auth.plugin.nacos.token.expire.seconds=18000
                nacos.core.auth.plugin.nacos.token.secret.key=
                nacos.istio.mcp.server.enabled=false
                """.formatted(database.location(), DatabaseServer.USER, DatabaseServer.PASSWORD)
                        .replace("\n", "\r\n"));
        List<String> definitions = definitions();
        node.start();
        assertThat(definitions()).isEqualTo(definitions);
    }

    @Test
    void configsNamespacesAndHistoryAreThereWithNothingImported() {
        assertThat(node.api().read("App.yaml")).isEqualTo("a: 二");
        assertThat(node.api().read("App.yaml", "tenant", "public")).isEqualTo("a: 二");
        assertThat(node.api().tryRead("App.yaml", "tenant", "dev").ok().header("Config-Type"))
                .isEqualTo("yaml");
        assertThat(Json.column(node.http().get("/v3/admin/core/namespace/list").data(), "namespaceShowName"))
                .contains("开发");
        assertThat(Json.column(
                        node.http()
                                .get(
                                        "/v3/admin/cs/history/list",
                                        "dataId",
                                        "App.yaml",
                                        "groupName",
                                        GROUP,
                                        "pageNo",
                                        1,
                                        "pageSize",
                                        10)
                                .data()
                                .path("pageItems"),
                        "opType"))
                .map(String::strip)
                .containsExactly("U", "I");
    }

    @Test
    void anEmojiIsRefusedWithTheStatementThatMendsTheTable() throws Exception {
        assertThat(node.api().tryPublish("emoji", "mood=😀").hasStatus(400).text())
                .contains("utf8", "ALTER TABLE");

        assertThat(database.stored("emoji")).isEmpty();
        node.api().tryRead("emoji").hasStatus(404);
    }

    @Test
    void aNameThatDiffersOnlyInCaseNeitherOverwritesNorRemovesTheFirst() throws Exception {
        assertThat(node.api().tryPublish("app.yaml", "other").hasStatus(400).text())
                .contains("letter case", "ALTER TABLE");
        node.api().tryRead("app.yaml").hasStatus(404);
        node.api().remove("app.yaml");

        assertThat(database.stored("App.yaml")).containsExactlyInAnyOrder("a: 二", "a: dev");
        assertThat(node.api().read("App.yaml")).isEqualTo("a: 二");
    }

    @Test
    void listenersHearOnceOfARowUnderBothSpellingsOfTheDefaultNamespace() throws Exception {
        node.api().publish("spelled", "one");
        List<Contents> listeners = List.of(
                Contents.listen(clients.config(node.address()), "spelled"),
                Contents.listen(clients.config(node.address(), "namespace", "public"), "spelled"));

        node.api().publish("spelled", "two", "tenant", "public");
        listeners.forEach(heard -> heard.awaitExactly("two"));
        node.api().publish("spelled", "three", "tenant", "");
        listeners.forEach(heard -> heard.awaitExactly("two", "three"));
        assertThat(database.stored("spelled")).containsExactly("three");
    }

    @Test
    void rollingBackToTheFirstVersionRestoresItAndAnAbortedImportWritesNoRow() throws Exception {
        node.api().publish("rolled", "first", "tenant", "dev");
        node.api().publish("rolled", "second", "tenant", "dev");
        String first = database.query("SELECT MIN(nid) FROM his_config_info WHERE data_id = 'rolled'")
                .get(0);
        node.http()
                .post(
                        "/v3/admin/cs/history/restore",
                        "dataId",
                        "rolled",
                        "groupName",
                        GROUP,
                        "namespaceId",
                        "dev",
                        "nid",
                        first)
                .data();
        assertThat(database.stored("rolled")).containsExactly("first");

        node.api().publish("imported", "exported", "tenant", "dev");
        byte[] zip = node.http()
                .get("/v3/admin/cs/config/export", "namespaceId", "dev")
                .ok()
                .bytes();
        node.http()
                .delete("/v1/cs/configs", "dataId", "imported", "group", GROUP, "tenant", "dev")
                .ok();
        String rows = "SELECT COUNT(*) FROM config_info UNION ALL SELECT COUNT(*) FROM his_config_info";
        List<String> before = database.query(rows);
        String form =
                "--edge-of-the-file\r\nContent-Disposition: form-data; name=\"file\"; filename=\"dev.zip\"\r\n\r\n"
                        + new String(zip, ISO_8859_1) + "\r\n--edge-of-the-file--\r\n";
        JsonNode result = node.http()
                .postBody(
                        "/v3/admin/cs/config/import?namespaceId=dev&policy=ABORT",
                        "multipart/form-data; boundary=edge-of-the-file",
                        form.getBytes(ISO_8859_1))
                .data();
        assertThat(Json.column(result.path("failData"), "dataId")).contains("rolled");
        assertThat(database.query(rows)).isEqualTo(before);
    }

    @Test
    void theVariablesOfNacossImageChooseADatabaseThatKeepsEveryByteUnderTheCLocale() throws Exception {
        String content = "\uFEFFa=中文 😀\r\nb= \\ ' \"\r\n\r\n  \n";
        Database fresh = Database.emptyOn(server);
        try (Node container = node().environment("LC_ALL", "C")
                .environment("MODE", "standalone")
                .environment("SPRING_DATASOURCE_PLATFORM", "mysql")
                .environment("MYSQL_SERVICE_HOST", "127.0.0.1")
                .environment("MYSQL_SERVICE_PORT", String.valueOf(server.port()))
                .environment("MYSQL_SERVICE_DB_NAME", fresh.name())
                .environment("MYSQL_SERVICE_USER", DatabaseServer.USER)
                .environment("MYSQL_SERVICE_PASSWORD", DatabaseServer.PASSWORD)
                .environment(
                        "MYSQL_SERVICE_DB_PARAM", "characterEncoding=utf8&useSSL=false&allowPublicKeyRetrieval=true")
                .start()) {
            ConfigService client = clients.config(container.address());
            assertThat(client.publishConfig("bytes", GROUP, content)).isTrue();
            Contents heard = Contents.listen(client, "bytes");
            assertThat(fresh.stored("bytes")).containsExactly(content);
            assertThat(fresh.query("SELECT DISTINCT md5 = MD5(content) FROM config_info"))
                    .containsExactly("1");

            // A container loses its folder, so what it serves now has come from the database.
            container.stop();
            container.wipe();
            assertThat(container.start().api().read("bytes")).isEqualTo(content);
            eventually(() -> assertThat(client.publishConfig("connected", GROUP, "again"))
                    .isTrue());
            assertThat(client.getConfig("bytes", GROUP, TIMEOUT_MS)).isEqualTo(content);
            container.api().publish("bytes", "plain");
            heard.awaitExactly("plain");
        }
    }

    private List<String> definitions() throws Exception {
        return database.query(
                "SELECT table_name, column_name, column_type, collation_name FROM information_schema.columns"
                        + " WHERE table_schema = DATABASE() AND table_name NOT LIKE 'muster%' ORDER BY 1, 2");
    }
}
