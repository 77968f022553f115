package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.wire.GrpcClient;
import java.util.List;
import java.util.Map;

/** What one set of data in a fixture shows on the Nacos ports. Everything in a set is named after it. */
record ReleasedNacosData(Node node, String name) {
    void assertConfigs() {
        assertThat(texts(config("/v3/admin/cs/config", name), "content", "type", "appName", "desc"))
                .containsExactly("你好\r\n", "yaml", "shop", "words");
        assertThat(config("/v3/admin/cs/history/list", name).findValuesAsText("opType"))
                .containsExactly("U", "I");
        assertThat(config("/v3/admin/cs/history/list", name + "-deleted").findValuesAsText("opType"))
                .containsExactly("D", "I");
        node.api().tryRead(name + "-deleted").hasStatus(404);
    }

    void assertService() {
        assertThat(node.api().ports(name)).containsExactly(8001);
        assertThat(texts(node.api().hosts(name), "0/weight", "0/metadata/zone")).containsExactly("2.5", "east");
        assertThat(texts(
                        get("/v3/admin/ns/service", "serviceName", name),
                        "protectThreshold",
                        "clusterMap/DEFAULT/healthChecker/type"))
                .containsExactly("0.25", "NONE");
    }

    void assertOverride() {
        assertThat(texts(
                        get("/v3/admin/ns/instance/page", "serviceName", name).at("/pageItems/0"),
                        "registered/weight",
                        "registered/metadata/zone",
                        "override/weight",
                        "override/metadata/zone"))
                .containsExactly("1.0", "west", "2.5", "east");
    }

    /** The namespace holds a clone of the set's config, with two variants. A third was stopped. */
    void assertNamespaceAndVariants() {
        assertThat(texts(get("/v3/admin/core/namespace", "namespaceId", name), "namespaceShowName", "namespaceDesc"))
                .containsExactly("Name of " + name, "words");
        assertThat(get("/v3/admin/core/namespace/list").findValuesAsText("namespace"))
                .doesNotContain(name + "-deleted");
        assertThat(texts(get("/v3/admin/cs/capacity", "namespaceId", name), "quota", "maxSize"))
                .containsExactly("50", "4096");
        assertThat(node.api().read("gray", "tenant", name)).isEqualTo("你好\r\n");
        JsonNode variants = config("/v3/admin/cs/config/gray/list", "gray", "namespaceId", name);
        assertThat(variants.findValuesAsText("content")).containsExactly("for beta", "for blue");
        assertThat(variants.toString()).contains("127.0.0.9", "tag_blue");
    }

    /** The user may read the set's namespace, and no more. */
    void assertAccounts() {
        assertThat(get("/v3/auth/user/list", "pageNo", 1, "pageSize", 10).findValuesAsText("username"))
                .contains(name)
                .doesNotContain(name + "-deleted");
        Http user = node.as(name, Node.ADMIN_PASSWORD);
        Object[] own = {"namespaceId", name, "groupName", NacosApi.GROUP, "dataId", "gray", "content", "new"};
        user.get("/v3/admin/cs/config", own).data();
        user.post("/v3/admin/cs/config", own).hasStatus(403);
        user.get("/v3/admin/cs/config", NacosApi.join(new Object[] {"namespaceId", "public"}, own))
                .hasStatus(403);
    }

    void assertLock() throws InterruptedException {
        try (GrpcClient client = GrpcClient.connect(node.grpcPort())) {
            assertThat(List.of("ACQUIRE", "RELEASE", "ACQUIRE"))
                    .map(operation -> client.call(
                                    "LockOperationRequest",
                                    "lockOperationEnum",
                                    operation,
                                    "lockInstance",
                                    Map.of("key", name))
                            .succeeded("LockOperationResponse")
                            .path("result")
                            .asBoolean())
                    .containsExactly(false, true, true);
        }
    }

    void assertAuditTrail() {
        assertThat(get("/v3/admin/core/audit", "text", name + "-role").findValuesAsText("operation"))
                .containsExactly("POST /v3/auth/permission", "POST /v3/auth/role");
        assertThat(get("/v3/admin/core/audit", "username", name, "outcome", "denied")
                        .findValuesAsText("operation"))
                .contains("login");
    }

    static List<String> texts(JsonNode json, String... paths) {
        return List.of(paths).stream().map(path -> json.at("/" + path).asText()).toList();
    }

    private JsonNode config(String route, String dataId, Object... more) {
        return get(route, NacosApi.join(more, "dataId", dataId, "groupName", NacosApi.GROUP));
    }

    private JsonNode get(String route, Object... parameters) {
        return node.http().get(route, parameters).data();
    }
}
