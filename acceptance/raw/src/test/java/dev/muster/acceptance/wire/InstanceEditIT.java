package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstanceEditIT extends WireTest {
    private static final String ADMIN = "/v3/admin/ns";

    private static Object[] at(String service, int port, Object... more) {
        return join(more, "serviceName", service, "ip", "127.0.0.1", "port", port);
    }

    private JsonNode page(String service, Object... more) {
        return http.get(ADMIN + "/instance/page", join(more, "serviceName", service))
                .data();
    }

    private List<String> timeline(String service, Object... more) {
        return Json.elements(http.get(ADMIN + "/service/timeline", join(more, "serviceName", service))
                        .data()
                        .path("pageItems"))
                .stream()
                .map(change -> change.path("change").asText() + ": "
                        + change.path("cause").asText())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, /v1/ns/instance",
        "PUT, /v2/ns/instance",
        "PUT, /v3/admin/ns/instance",
        "PATCH, /v1/ns/instance",
        "PATCH, /v2/ns/instance",
        "PUT, /v3/admin/ns/instance/partial"
    })
    void aChangedWeightLastsWhileNewMetadataShows(String method, String route) throws Exception {
        String service = "weighed-" + method + route.replace('/', '-');
        try (var provider = GrpcClient.connect(node.grpcPort())) {
            provider.register(service, 8001, "metadata", Map.of("version", "1"));
            http.call(method, route, at(service, 8001, "weight", 7)).ok();

            provider.register(service, 8001, "weight", 2, "metadata", Map.of("version", "2"));

            JsonNode host = api.hosts(service).get(0);
            assertThat(host.path("weight").asDouble()).isEqualTo(7);
            assertThat(host.at("/metadata/version").asText()).isEqualTo("2");
            JsonNode row = page(service).at("/pageItems/0");
            assertThat(row.path("override")).isEqualTo(Json.parse("{\"weight\": 7.0, \"metadata\": {}}"));
            assertThat(row.at("/registered/weight").asDouble()).isEqualTo(2);
            assertThat(row.path("kind").asText()).isEqualTo("connection");
            assertThat(row.path("owner").asText()).isEqualTo(node.address());
        }
    }

    @Test
    void aDisabledInstanceStaysHiddenWhenItsClientReconnectsUntilTheOverrideIsCleared() throws Exception {
        try (var subscriber = GrpcClient.connect(node.grpcPort());
                var second = GrpcClient.connect(node.grpcPort())) {
            subscriber.subscribe("disabled");
            try (var first = GrpcClient.connect(node.grpcPort())) {
                first.register("disabled", 8001);
                subscriber.awaitPushOf(8001);
                http.put(ADMIN + "/instance", at("disabled", 8001, "enabled", false, "weight", 3))
                        .data();
                subscriber.awaitPushOf();
            }
            eventually(() -> assertThat(Json.column(page("disabled").path("pageItems"), "kind"))
                    .containsExactly("absent"));

            second.register("disabled", 8001);
            assertThat(api.ports("disabled")).isEmpty();
            assertThat(Json.column(
                            http.get(ADMIN + "/instance/list", "serviceName", "disabled")
                                    .data(),
                            "enabled"))
                    .containsExactly("false");

            http.delete(ADMIN + "/instance/override", at("disabled", 8001, "fields", "enabled"))
                    .data();
            subscriber.awaitPushOf(8001);
            assertThat(api.hosts("disabled").at("/0/weight").asDouble()).isEqualTo(3);
            http.delete(ADMIN + "/instance/override", at("disabled", 8001)).data();
            assertThat(page("disabled", "overridden", true).path("totalCount").asInt())
                    .isZero();
            assertThat(timeline("disabled"))
                    .containsExactly(
                            "override cleared: operator",
                            "overridden: operator",
                            "added: registered",
                            "removed: connection closed",
                            "overridden: operator",
                            "added: registered");
        }
    }

    @Test
    void aBatchSetsAndClearsKeysOfAllInstancesOrOfTheNamedOnes() {
        api.register("batched", 8001, "metadata", NO_EXPIRY + ",zone=a");
        api.register("batched", 8002, "metadata", NO_EXPIRY + ",zone=a");
        Object[] service = {"serviceName", "batched", "metadata", "{\"zone\": \"b\"}"};

        assertThat(http.put("/v1/ns/instance/metadata/batch", service)
                        .ok()
                        .json()
                        .path("updated"))
                .hasSize(2);
        String named = "[{\"ip\": \"127.0.0.1\", \"port\": 8002}, {\"ip\": \"127.0.0.1\", \"port\": 9}]";
        assertThat(http.delete(ADMIN + "/instance/metadata/batch", join(service, "instances", named))
                        .data())
                .isEqualTo(Json.parse("{\"updated\": [\"127.0.0.1:8002:unknown:DEFAULT:ephemeral\"]}"));
        http.put("/v2/ns/instance/metadata/batch", join(service, "instances", "[{ip: 127.0.0.1}]"))
                .hasCode(400, 20002);

        assertThat(Json.column(page("batched", "search", "ZONE=b").path("pageItems"), "port"))
                .containsExactly("8001");
        assertThat(http.get("/v2/ns/instance", at("batched", 8002))
                        .data()
                        .at("/metadata/zone")
                        .asText())
                .isEqualTo("a");
    }

    @Test
    void healthIsSetByHandOnlyWhereNoCheckWouldUndoIt() {
        api.createUnprobed("by-hand");
        http.post(ADMIN + "/instance", at("by-hand", 8001, "ephemeral", false)).data();
        http.put(ADMIN + "/health/instance", at("by-hand", 8001, "healthy", false))
                .data();
        assertThat(http.get("/v1/ns/instance", at("by-hand", 8001))
                        .ok()
                        .json()
                        .path("healthy")
                        .asText())
                .isEqualTo("false");
        http.put("/v1/ns/health", at("by-hand", 8001, "valid", true)).ok();
        assertThat(timeline("by-hand", "search", ":8001"))
                .containsExactly("healthy: operator", "unhealthy: operator", "added: registered");

        api.checkHealthBy("by-hand", "type", "TCP");
        assertThat(http.put("/v2/ns/health", at("by-hand", 8001, "healthy", true))
                        .hasCode(400, 20002)
                        .text())
                .contains("set its checker to NONE");
    }

    @Test
    void anEditThatCanHaveNoEffectIsRefused() throws Exception {
        http.put(ADMIN + "/instance", at("ineffective", 8001, "weight", 2)).hasCode(400, 21004);
        try (var provider = GrpcClient.connect(node.grpcPort())) {
            provider.register("ineffective", 8001);

            http.put(ADMIN + "/instance", at("ineffective", 8001, "healthy", false))
                    .hasCode(400, 10000);
            http.put(ADMIN + "/instance", at("ineffective", 8001, "weight", -1)).hasCode(400, 21001);
            http.put(ADMIN + "/instance/partial", at("ineffective", 8002, "weight", 2))
                    .hasCode(404, 20004);
            http.put(ADMIN + "/health/instance", at("ineffective", 8001, "healthy", false))
                    .hasCode(400, 20002);
            http.delete(ADMIN + "/instance/override", at("ineffective", 8001, "fields", "port"))
                    .hasCode(400, 20002);
            assertThat(http.delete(ADMIN + "/instance", at("ineffective", 8001))
                            .hasCode(400, 20002)
                            .text())
                    .contains("disable it instead");
        }
    }

    @Test
    void theTimelineOutlastsTheServiceAndAWatchEndsAtItsNextChange() {
        api.register("watched", 8001, "metadata", NO_EXPIRY);
        String revision = page("watched").path("revision").asText();
        Object[] watch = {"serviceName", "watched", "revision", revision};
        assertThat(http.get(ADMIN + "/service/watch", join(watch, "timeoutMs", 100))
                        .data()
                        .path("revision")
                        .asText())
                .isEqualTo(revision);
        CompletableFuture<Reply> waiting = http.send("GET", ADMIN + "/service/watch", join(watch, "timeoutMs", 60_000));
        assertThat(waiting).failsWithin(Duration.ofMillis(500));

        http.delete(ADMIN + "/instance", at("watched", 8001)).data();

        assertThat(waiting.join().data().path("revision"))
                .isEqualTo(page("watched").path("revision"));
        assertThat(http.get(ADMIN + "/service/watch", watch)
                        .data()
                        .path("revision")
                        .asText())
                .isNotEqualTo(revision);
        http.delete(ADMIN + "/service", "serviceName", "watched").data();
        assertThat(timeline("watched"))
                .containsExactly("service deleted: operator", "removed: deregistered", "added: registered");
    }
}
