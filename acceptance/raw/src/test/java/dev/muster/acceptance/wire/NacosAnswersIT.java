package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Details of Nacos's answers and of how it reads requests, which scripts can depend on. */
class NacosAnswersIT extends WireTest {
    @Test
    void aMissingHistoryEntryIsAnEmptyAnswerBeforeV3() {
        Object[] asked = {"dataId", "never-written", "group", GROUP, "groupName", GROUP, "nid", 1, "id", 1};
        for (String route : new String[] {"/cs/history", "/cs/history/previous"}) {
            assertThat(http.get("/v1" + route, asked).ok().text()).isEmpty();
            assertThat(http.get("/v2" + route, asked).data().isNull()).isTrue();
            http.get("/v3/admin" + route, asked).hasCode(404, 20004);
        }
    }

    @Test
    void theOlderHistoryListsHoldTheAttributes() {
        api.publish("listed-past", "a: 1", "type", "yaml");
        Object[] key = {"dataId", "listed-past", "group", GROUP};

        assertThat(http.get("/v1/cs/history", join(key, "search", "accurate"))
                        .json()
                        .at("/pageItems/0/extInfo")
                        .asText())
                .contains("\"type\":\"yaml\"");
        assertThat(http.get("/v2/cs/history/list", key)
                        .data()
                        .at("/pageItems/0/extInfo")
                        .asText())
                .contains("\"type\":\"yaml\"");
    }

    @Test
    void repeatedIdsAreOneList() {
        api.publish("repeated-a", "a");
        api.publish("repeated-b", "b");

        http.delete("/v3/admin/cs/config/batch?ids=" + idOf("repeated-a") + "&ids=" + idOf("repeated-b"))
                .data();

        api.tryRead("repeated-a").hasStatus(404);
        api.tryRead("repeated-b").hasStatus(404);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/v1/cs/configs",
                "/v1/cs/configs?dataId=as-json&group=G",
                "/v3/admin/ns/instance?namespaceId=public"
            })
    void aJsonBodyInThePlaceOfAFormIsNamed(String target) {
        byte[] body = "{\"dataId\":\"as-json\",\"group\":\"G\",\"content\":\"x\"}".getBytes(UTF_8);
        assertThat(http.postBody(target, "application/json", body)
                        .hasStatus(400)
                        .text())
                .contains("Content-Type 'application/json'");
    }

    @Test
    void aCreatedServiceIsPersistentUntilItHasAnEphemeralInstance() {
        Object[] name = {"serviceName", "of-either-kind"};
        http.post("/v3/admin/ns/service", name).data();
        assertThat(http.get("/v3/admin/ns/service", name)
                        .data()
                        .path("ephemeral")
                        .toString())
                .isEqualTo("false");

        api.register("of-either-kind", 8001, "metadata", NO_EXPIRY);
        assertThat(http.get("/v3/admin/ns/service", name)
                        .data()
                        .path("ephemeral")
                        .toString())
                .isEqualTo("true");
    }

    @Test
    void aConnectionIsListedInNacosForms() throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort())) {
            client.subscribe("followed-once");

            JsonNode subscribers = http.get("/v3/admin/ns/service/subscribers", "serviceName", "followed-once")
                    .data();
            assertThat(subscribers.at("/pageItems/0/address").asText()).isEqualTo("127.0.0.1:0");

            assertThat(http.get("/v3/admin/core/loader/current")
                            .data()
                            .path(client.id())
                            .at("/metaInfo/createTime")
                            .asText())
                    .matches("\\d{4}-\\d\\d-\\d\\dT.+");
        }
    }

    @Test
    void theRoutesAboutNodesHaveNacosTypesAndCodes() {
        assertThat(http.get("/v2/core/loader/cluster").json().path("threshold").isNumber())
                .isTrue();
        assertThat(http.get("/v3/admin/core/loader/cluster")
                        .data()
                        .path("threshold")
                        .isTextual())
                .isTrue();
        assertThat(http.get("/v1/ns/ops/servers").json().path("servers")).hasSize(1);
        assertThat(http.get("/v3/admin/core/cluster/node/list", "state", "suspicious")
                        .data())
                .isEmpty();
        http.get("/v3/admin/core/cluster/node/list", "state", "healthy").hasCode(400, 23000);
        assertThat(http.anonymous().get("/v3/admin/core/ops/readiness").data().asText())
                .isEqualTo("ok");
    }

    private String idOf(String dataId) {
        return http.get("/v3/admin/cs/config", "dataId", dataId, "groupName", GROUP)
                .data()
                .path("id")
                .asText();
    }
}
