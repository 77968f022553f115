package dev.muster.acceptance.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.harness.SharedNode;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

@ExtendWith(SharedNode.class)
class CommandLineIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static final String HOSTILE = "\u001b[2J\u009b1m\u202Ex";

    private NacosApi api;
    private Commands muster;

    @BeforeEach
    void connect(Node shared) {
        api = shared.api();
        muster = new Commands(sandbox, shared);
    }

    @Test
    void aFileIsPublishedAndComesBackByteForByteWithItsAttributes() throws IOException {
        String content = "\uFEFF名字=😀 +%\r\n" + HOSTILE;
        Path file = Files.writeString(sandbox.folder("put").resolve("a"), content);
        api.publish("a", "old", "tenant", "cli-put", "type", "yaml", "desc", "kept", "appName", HOSTILE);

        assertThat(muster.run(1, "config", "put", "-n", "cli-put", "--if-md5", "0".repeat(32), "a", file.toString()))
                .contains("md5");
        muster.run(0, "config", "put", "-n", "cli-put", "a", file.toString());

        assertThat(muster.start(Map.of("LC_ALL", "C"), "config", "get", "-n", "cli-put", "a")
                        .awaitExit(0))
                .isEqualTo(content);
        String json = muster.run(0, "config", "get", "-n", "cli-put", "a", "--json");
        assertThat(json).hasLineCount(1).doesNotContain("\u001b", "\u009b", "\u202E");
        assertThat(List.of("content", "type", "desc"))
                .map(field -> Json.parse(json).path(field).asText())
                .containsExactly(content, "yaml", "kept");
        assertThat(muster.run(0, "config", "list", "-n", "cli-put"))
                .matches("GROUP +DATA_ID +TYPE +MODIFIED +APPLICATION\nDEFAULT_GROUP +a +yaml +\\S+Z +\\[2J 1m x\n");
    }

    @Test
    void anExportIsImportedElsewhere() throws IOException {
        api.publish("a", "new", "tenant", "cli-from");
        api.publish("a", "old", "tenant", "cli-to");
        Path zip = sandbox.folder("export").resolve("configs.zip");

        assertThat(muster.run(0, "config", "export", "-n", "cli-from", zip.toString()))
                .startsWith("Saved 1 ");
        assertThat(Files.getPosixFilePermissions(zip)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(muster.run(1, "config", "import", "-n", "cli-to", zip.toString()))
                .contains("DEFAULT_GROUP/a: it exists already", "Nothing was imported");
        muster.run(0, "config", "import", "-n", "cli-to", "--policy", "overwrite", zip.toString());

        assertThat(api.read("a", "tenant", "cli-to")).isEqualTo("new");
    }

    @Test
    void aNodeIsReachedOverTlsUnderItsOwnContextPath() throws Exception {
        var authority = new Authority(sandbox, "ours");
        Node node = sandbox.node().set("nacos.server.contextPath", "/registry");
        authority.issue(node.host()).secure(node, Authority.SERVER);
        node.launch().awaitOutput("is ready on");

        assertThat(new Commands(sandbox, node)
                        .run(
                                0,
                                "config",
                                "list",
                                "--json",
                                "--cacert=" + authority.certificate(),
                                "--set=nacos.server.contextPath=/registry"))
                .isEqualTo("[]\n");
        node.stop();
    }

    @Test
    void underMutualTlsCommandsNeedTheNodesHomeOrACertificateAndTheConsoleNeedsOneToo() throws Exception {
        var authority = new Authority(sandbox, "ours");
        Node node = sandbox.node();
        Authority.Issued own = authority.issue(node.host());
        Files.writeString(
                Files.createDirectories(node.home().resolve("conf")).resolve("application.properties"),
                String.join(
                        "\n",
                        "nacos.server.main.port=" + node.port(),
                        "muster.admin.password=" + Node.ADMIN_PASSWORD,
                        Node.AUTH_ENABLED + "=true",
                        Authority.SERVER + "enableTls=true",
                        Authority.SERVER + "mutualAuthEnable=true",
                        Authority.SERVER + "certChainFile=" + own.certificate(),
                        Authority.SERVER + "certPrivateKey=" + own.key(),
                        Authority.SERVER + "trustCollectionCertFile=" + authority.certificate()));
        node.launch().awaitOutput("is ready on");

        Path snapshot = node.home().resolve("saved");
        node.command("snapshot", "save", snapshot.toString()).awaitExit(0);
        assertThat(snapshot).isNotEmptyFile();
        assertThat(node.command("doctor", "--json").output()).doesNotContain("does not answer", "refused");
        assertThat(node.command("config", "list", "--json").awaitExit(0)).isEqualTo("[]\n");
        var elsewhere = new Commands(sandbox, node);
        String trust = "--cacert=" + authority.certificate();
        Authority.Issued client = authority.issue("127.0.0.2");
        assertThat(elsewhere.run(1, "config", "list", trust)).contains("needs a client certificate");
        elsewhere.run(0, "config", "list", trust, "--cert=" + client.certificate(), "--key=" + client.key());

        URL console = URI.create("https://" + node.host() + ":" + node.consolePort() + "/")
                .toURL();
        assertThat(status(console, authority.clientContext(client))).isEqualTo(200);
        SSLContext without = authority.clientContext(null);
        assertThatIOException().isThrownBy(() -> status(console, without));
        node.stop();
    }

    private static int status(URL page, SSLContext tls) throws IOException {
        var connection = (HttpsURLConnection) page.openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(tls.getSocketFactory());
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }

    @Test
    void failuresAreOneLineThatNamesTheCause() throws IOException {
        Path gbk = Files.write(sandbox.folder("put").resolve("gbk"), "名字".getBytes("GBK"));

        assertThat(muster.run(1, "config", "put", "a", gbk.toString()))
                .hasLineCount(1)
                .contains("not UTF-8");
        assertThat(muster.start(Map.of("MUSTER_PASSWORD", ""), "config", "list").awaitExit(1))
                .hasLineCount(1)
                .contains("set MUSTER_PASSWORD");
        assertThat(muster.start(Map.of("MUSTER_PASSWORD", "wrong"), "config", "list", "-u", "cli-nobody")
                        .awaitExit(1))
                .hasLineCount(1)
                .contains("cannot log in", "cli-nobody");
    }

    @Test
    void aServiceIsWatchedFromBeforeItExistsAndIsListed() throws IOException {
        Object[] where = {"namespaceId", "cli-watch"};
        String metadata = "preserved.heart.beat.timeout=600000,preserved.ip.delete.timeout=600000,x=" + HOSTILE;
        Program watch = muster.start(Map.of(), "service", "watch", "-n", "cli-watch", "orders");
        watch.awaitOutput("ADDRESS");

        api.register("orders", 1, NacosApi.join(where, "metadata", metadata));
        watch.awaitOutput(" + 127.0.0.1:1  DEFAULT  healthy  enabled  1.0  ephemeral");
        api.register("orders", 1, NacosApi.join(where, "metadata", metadata, "enabled", false));
        watch.awaitOutput(" ~ 127.0.0.1:1  DEFAULT  healthy  disabled");

        assertThat(muster.run(0, "service", "list", "-n", "cli-watch")).containsPattern("DEFAULT_GROUP +orders +1 ");
        assertThat(Json.column(
                        Json.parse(muster.run(0, "service", "instances", "-n", "cli-watch", "orders", "--json")),
                        "enabled"))
                .containsExactly("false");
        api.deregister("orders", 1, where);
        watch.awaitOutput(" - 127.0.0.1:1");
        assertThat(watch.output()).hasLineCount(4).doesNotContain("\u001b", "\u009b");
    }
}
