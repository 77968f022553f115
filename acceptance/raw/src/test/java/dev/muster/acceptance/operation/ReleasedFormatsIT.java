package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The fixtures were written by a release and are never made again. One set of data is in the snapshot, one in the log. */
class ReleasedFormatsIT {
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1").toAbsolutePath();

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aDataFolderOfFormatOneOpensWhole() throws IOException {
        try (Node node = sandbox.node().consensus(Consensus.RAFT)) {
            sandbox.execute(
                    "tar",
                    "--no-same-owner",
                    "-xzf",
                    FORMAT_1.resolve("data.tar.gz").toString(),
                    "-C",
                    node.home().toString());

            assertWhole(node.start());
        }
    }

    @Test
    void aBackupOfFormatOneRestoresWhole() throws IOException {
        try (Node node = sandbox.node()) {
            node.command("snapshot", "restore", FORMAT_1.resolve("backup.snap").toString())
                    .awaitExit(0);

            assertWhole(node.start());
        }
    }

    private static void assertWhole(Node node) {
        for (String name : List.of("snapshotted", "logged")) {
            JsonNode config = config(node, "/v3/admin/cs/config", name);
            assertThat(List.of("content", "type", "appName", "desc"))
                    .map(field -> config.path(field).asText())
                    .containsExactly("你好\r\n", "yaml", "shop", "words");
            assertThat(config(node, "/v3/admin/cs/history/list", name).findValuesAsText("opType"))
                    .containsExactly("U", "I");
            assertThat(config(node, "/v3/admin/cs/history/list", name + "-deleted")
                            .findValuesAsText("opType"))
                    .containsExactly("D", "I");
            node.api().tryRead(name + "-deleted").hasStatus(404);

            assertThat(node.api().ports(name)).containsExactly(8001);
            assertThat(node.api().hosts(name).at("/0/weight").asDouble()).isEqualTo(2.5);
            assertThat(node.api().hosts(name).at("/0/metadata/zone").asText()).isEqualTo("east");
            JsonNode service =
                    node.http().get("/v3/admin/ns/service", "serviceName", name).data();
            assertThat(service.path("protectThreshold").asDouble()).isEqualTo(0.25);
            assertThat(service.at("/clusterMap/DEFAULT/healthChecker/type").asText())
                    .isEqualTo("NONE");
        }
        node.api().publish("new", "written on top");
    }

    private static JsonNode config(Node node, String route, String dataId) {
        return node.http()
                .get(route, "dataId", dataId, "groupName", NacosApi.GROUP)
                .data();
    }
}
