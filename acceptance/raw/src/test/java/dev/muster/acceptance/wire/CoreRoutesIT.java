package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Reply;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreRoutesIT extends WireTest {
    @ParameterizedTest
    @CsvSource({
        "/actuator/health, /status, UP",
        "/v2/console/health/readiness, /data, ok",
        "/v1/console/server/state, /startup_mode, standalone",
        "/v1/console/server/guide, /code, 200",
        "/v3/admin/core/state, /data/startup_mode, standalone",
        "/v1/core/cluster/self, /data/state, UP",
        "/v1/core/cluster/health, /data, UP",
        "/v1/core/cluster/nodes, /data/0/ip, 127.0.0.1",
        "/v1/core/cluster/simple/nodes, /code, 200",
        "/v2/core/cluster/node/list, /data/0/leader, true",
        "/v2/core/cluster/node/self/health, /code, 0",
        "/v2/core/ops/ids, /code, 200",
        "/v2/core/loader/cluster, /completed, true",
        "/v3/admin/core/loader/cluster, /data/memberCount, 1"
    })
    void eachVersionHasItsOwnShape(String route, String pointer, String expected) {
        assertThat(http.get(route).ok().json().at(pointer).asText()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /v3/admin/ai/mcp/list",
        "GET, /v1/cmdb/ops/label",
        "POST, /v3/admin/ai/mcp",
        "PUT, /v3/admin/core/cluster/lookup",
        "PUT, /v2/core/cluster/node/list"
    })
    void aRouteThatIsLeftOutSaysSo(String method, String route) {
        assertThat(http.call(method, route).hasStatus(501).text()).contains("not supported");
    }

    @ParameterizedTest
    @CsvSource({"QueryMcpServer, QueryMcpServer", "BatchAgentEndpoint, AgentEndpoint", "ServerReload, ServerReload"})
    void aRequestThatIsLeftOutIsRefusedInItsOwnReplyType(String request, String reply) throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort())) {
            JsonNode refusal = client.call(request + "Request").failed(reply + "Response");

            assertThat(refusal.path("errorCode").asInt()).isEqualTo(501);
        }
    }

    @Test
    void aClientIsListedWithItsLabelsUntilItGoes() {
        try (var client = new GrpcClient(node.grpcPort())) {
            client.setUp("clientVersion", "v9", "labels", Map.of("AppName", "listed-app"));

            eventually(() ->
                    assertThat(listed().data().findValuesAsText("version")).containsExactly("v9"));
            assertThat(listed().header("Muster-Total")).isEqualTo("1");
        }
        eventually(() -> assertThat(listed().data()).isEmpty());
    }

    @Test
    void ordersThatCannotBeCarriedOutNameTheCause() {
        String core = "/v3/admin/core/";
        http.put(core + "ops/log", "logName", "core-raft", "logLevel", "INFO").data();
        byte[] order = "{\"command\": \"transferLeader\", \"value\": \"127.0.0.9:7848\"}".getBytes(UTF_8);
        assertThat(http.postBody(core + "ops/raft", "application/json", order)
                        .hasStatus(400)
                        .text())
                .contains("127.0.0.9:7848");
        assertThat(http.put(core + "ops/log", "logName", "io.netty", "logLevel", "debug")
                        .hasStatus(400)
                        .text())
                .contains("logName");
        assertThat(http.put(core + "ops/log", "logName", "core", "logLevel", "loud")
                        .hasStatus(400)
                        .text())
                .contains("logLevel");
        assertThat(http.post(core + "ops/raft", "command", "doSnapshot")
                        .hasStatus(501)
                        .text())
                .contains("muster snapshot save");
        assertThat(http.post(core + "loader/reloadClient", "connectionId", "absent")
                        .hasStatus(404)
                        .text())
                .contains("absent");
        assertThat(http.post(core + "loader/reloadCurrent", "count", 0, "redirectAddress", "localhost")
                        .hasStatus(400)
                        .text())
                .contains("redirectAddress");
    }

    private Reply listed() {
        return http.get("/v3/admin/core/loader/current", "appName", "listed-app");
    }
}
