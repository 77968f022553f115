package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamespaceIT extends WireTest {
    private static final String V1 = "/v1/console/namespaces";
    private static final String V3 = "/v3/admin/core/namespace";

    @ParameterizedTest
    @CsvSource({"/v2/console/namespace, made-in-v2, 22000", "/v3/admin/core/namespace, made-in-v3, 22002"})
    void aNamespaceIsCreatedRenamedAndRemoved(String route, String id, int taken) {
        http.put(route, "namespaceId", id, "namespaceName", "early").hasCode(404, 22001);
        http.post(route, "namespaceId", id, "namespaceName", "first").data();
        http.post(route, "namespaceId", id, "namespaceName", "second").hasCode(400, taken);
        http.put(route, "namespaceId", id, "namespaceName", "测试", "namespaceDesc", "words")
                .data();
        api.publish("counted", "text", "tenant", id);

        JsonNode namespace = http.get(route, "namespaceId", id).data();
        assertThat(Stream.of("namespaceShowName", "namespaceDesc", "configCount")
                        .map(name -> namespace.path(name).asText()))
                .containsExactly("测试", "words", "1");
        assertThat(Json.column(http.get(route + "/list").data(), "namespace"))
                .startsWith("public")
                .contains(id);
        assertThat(http.get(V3 + "/check", "namespaceId", id).data().asInt()).isEqualTo(1);

        http.delete(route, "namespaceId", id).data();

        http.get(route, "namespaceId", id).hasCode(404, 22001);
        assertThat(api.read("counted", "tenant", id)).isEqualTo("text");
        assertThat(Json.column(http.get(route + "/list").data(), "namespace")).doesNotContain(id);
        assertThat(Json.column(http.get(route + "/list", "implicit", true).data(), "namespace"))
                .contains(id);
    }

    @Test
    void v1HasItsOwnNamesAndSaysFalse() {
        Object[] made = {"customNamespaceId", "made-in-v1", "namespaceName", "first"};
        assertThat(http.post(V1, made).ok().text()).isEqualTo("true");
        assertThat(http.post(V1, made).ok().text()).isEqualTo("false");
        assertThat(http.put(V1, "namespace", "made-in-v1", "namespaceShowName", "second")
                        .ok()
                        .text())
                .isEqualTo("true");
        http.post(V1, "customNamespaceId", "", "namespaceName", "with an id of its own")
                .ok();

        assertThat(http.get(V1, join(made, "checkNamespaceIdExist", true)).ok().text())
                .isEqualTo("true");
        assertThat(http.get(V1, "show", "all", "namespaceId", "made-in-v1")
                        .ok()
                        .json()
                        .path("namespaceShowName")
                        .asText())
                .isEqualTo("second");
        assertThat(Json.column(http.get(V1).ok().json().path("data"), "namespaceShowName"))
                .contains("with an id of its own");
    }

    @Test
    void theDefaultNamespaceAndBadNamesAreRefused() {
        http.post(V3, "namespaceId", "public", "namespaceName", "mine").hasCode(400, 22002);
        http.delete(V3, "namespaceId", "public").hasCode(400, 22000);
        http.post(V3, "namespaceId", "a/b", "namespaceName", "slash").hasCode(400, 22000);
        http.post(V3, "namespaceId", "unnamed").hasCode(400, 10000);
    }

    @Test
    void aQuotaHoldsOnceItIsSet() {
        http.post("/v3/admin/cs/capacity", "namespaceId", "tight", "quota", 1).data();
        http.post("/v1/cs/capacity", "tenant", "tight", "maxSize", 4).ok();
        api.publish("one", "text", "tenant", "tight");

        assertThat(api.tryPublish("two", "text", "tenant", "tight")
                        .hasStatus(400)
                        .text())
                .contains("quota of namespace 'tight'");
        assertThat(api.tryPublish("one", "longer", "tenant", "tight")
                        .hasStatus(400)
                        .text())
                .contains("maxSize");
        JsonNode capacity =
                http.get("/v1/cs/capacity", "tenant", "tight").ok().json().path("data");
        assertThat(Stream.of("quota", "usage", "maxSize")
                        .map(name -> capacity.path(name).asInt()))
                .containsExactly(1, 1, 4);
        http.post("/v3/admin/cs/capacity", "quota", 1).hasCode(400, 10000);
    }

    @Test
    void theStoreIsHealthyAndRunsNoSql() {
        assertThat(http.get("/v1/cs/health").ok().text()).isEqualTo("UP");
        http.post("/v3/admin/cs/ops/localCache").data();
        assertThat(http.get("/v1/cs/ops/derby", "sql", "select 1")
                        .hasStatus(501)
                        .text())
                .contains("not supported");
    }
}
