package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigSearchIT extends WireTest {
    private static final String LIST = "/v3/admin/cs/config/list";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            search       | blur       | cart.json shop.yaml shop.yaml.bak
            dataId       | shop*      | shop.yaml shop.yaml.bak
            dataId       | *.yaml     | shop.yaml
            dataId       | s*p*a*k    | shop.yaml.bak
            dataId       | shop       | ''
            dataId       | shop_yaml  | ''
            groupName    | *ING       | cart.json
            appName      | till       | shop.yaml
            configTags   | b, nothing | cart.json shop.yaml
            configTags   | a          | shop.yaml
            type         | json,text  | cart.json shop.yaml.bak
            configDetail | 端口       | shop.yaml
            configDetail | *port*80*  | cart.json shop.yaml.bak
            """)
    void eachConditionNarrowsTheList(String parameter, String value, String expected) {
        String namespace = filled();

        JsonNode page =
                http.get(LIST, "namespaceId", namespace, parameter, value).data();

        assertThat(String.join(" ", dataIds(page))).isEqualTo(expected);
    }

    @Test
    void anAccurateSearchTakesAStarAsItIs() {
        Object[] accurate = {"namespaceId", filled(), "search", "accurate"};

        assertThat(dataIds(http.get(LIST, join(accurate, "dataId", "shop*")).data()))
                .isEmpty();
        assertThat(dataIds(http.get(LIST, join(accurate, "dataId", "shop.yaml")).data()))
                .containsExactly("shop.yaml");
        http.get(LIST, "search", "vague").hasCode(400, 20002);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/cs/configs", "/v2/cs/config/searchDetail"})
    void theOlderRoutesGiveBarePagesWithContent(String route) {
        String namespace = filled();

        JsonNode page = http.get(
                        route,
                        "search",
                        "blur",
                        "dataId",
                        "",
                        "group",
                        "",
                        "tenant",
                        namespace,
                        "pageNo",
                        2,
                        "pageSize",
                        2)
                .ok()
                .json();

        assertThat(page.path("totalCount").asInt()).isEqualTo(3);
        assertThat(page.path("pagesAvailable").asInt()).isEqualTo(2);
        assertThat(Json.column(page.path("pageItems"), "content")).containsExactly("port: 8081");
        assertThat(Json.column(page.path("pageItems"), "tenant")).containsExactly(namespace);
    }

    @ParameterizedTest
    @CsvSource({"/v1/cs, tenant, ''", "/v2/cs, namespaceId, /data", "/v3/admin/cs, namespaceId, /data"})
    void aNamespaceIsListedWhole(String api, String parameter, String data) {
        JsonNode configs = http.get(api + "/history/configs", parameter, filled())
                .ok()
                .json()
                .at(data);

        assertThat(Json.column(configs, "dataId")).containsExactly("cart.json", "shop.yaml", "shop.yaml.bak");
    }

    @Test
    void theDetailOfV1HasEveryAttributeAndIsEmptyForAMissingConfig() {
        Object[] key = {"tenant", filled(), "group", GROUP, "dataId", "shop.yaml"};

        JsonNode all = http.get("/v1/cs/configs", join(key, "show", "all")).ok().json();
        JsonNode catalog = http.get("/v1/cs/configs/catalog", key).ok().json();

        assertThat(all.path("content").asText()).isEqualTo("端口: 1");
        assertThat(all.path("configTags").asText()).isEqualTo("a,b");
        assertThat(catalog.path("code").asInt()).isEqualTo(200);
        assertThat(catalog.at("/data/type").asText()).isEqualTo("yaml");
        assertThat(http.get("/v1/cs/configs", "show", "all", "group", GROUP, "dataId", "no-detail")
                        .ok()
                        .text())
                .isEmpty();
    }

    @Test
    void anApplicationOrTagsThatAreLeftOutStayAndOnesThatAreSentEmptyGo() {
        String namespace = filled();

        api.publish("shop.yaml", "next", "tenant", namespace, "config_tags", "");

        assertThat(dataIds(http.get(LIST, "namespaceId", namespace, "configTags", "a")
                        .data()))
                .isEmpty();
        assertThat(dataIds(http.get(LIST, "namespaceId", namespace, "appName", "till")
                        .data()))
                .containsExactly("shop.yaml");
    }

    private String filled() {
        String namespace = UUID.randomUUID().toString();
        api.publish("shop.yaml.bak", "port: 8081", "tenant", namespace);
        api.publish("shop.yaml", "端口: 1", "tenant", namespace, "type", "yaml", "appName", "till", "config_tags", "a,b");
        api.publish(
                "cart.json",
                "{\"port\": 80}",
                "tenant",
                namespace,
                "group",
                "BILLING",
                "type",
                "json",
                "config_tags",
                "b");
        api.publish("shop.yaml", "port: 80", "tenant", namespace + "-2");
        return namespace;
    }

    private static List<String> dataIds(JsonNode page) {
        return Json.column(page.path("pageItems"), "dataId");
    }
}
