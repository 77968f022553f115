package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamingCatalogIT extends WireTest {
    private static final String ADMIN = "/v3/admin/ns";

    /** Gives the namespace "orders" with a healthy, an unhealthy and a disabled instance, "stock", and the empty "unused". */
    private Object[] fill(String namespace) {
        Object[] in = {"namespaceId", namespace};
        Object[] lasting = join(in, "metadata", NO_EXPIRY + ",9-lives=yes");
        api.register("orders", 8001, lasting);
        api.register("orders", 8002, join(lasting, "healthy", false));
        api.register("orders", 8003, join(lasting, "enabled", false, "clusterName", "east"));
        api.register("stock", 8004, join(lasting, "groupName", "shop"));
        http.post(ADMIN + "/service", join(in, "serviceName", "unused")).data();
        return in;
    }

    private static List<String> names(JsonNode page) {
        return Json.column(page.path("pageItems"), "name");
    }

    @Test
    void servicesAreSearchedAndPaged() {
        Object[] in = fill("searched");
        String list = ADMIN + "/service/list";

        JsonNode second = http.get(list, join(in, "pageNo", 2, "pageSize", 2)).data();
        assertThat(names(second)).containsExactly("stock");
        assertThat(second.path("totalCount").asInt()).isEqualTo(3);
        assertThat(names(http.get(list, join(in, "ignoreEmptyService", true)).data()))
                .containsExactly("orders", "stock");
        assertThat(names(http.get(list, join(in, "groupNameParam", "HO")).data()))
                .containsExactly("stock");
        assertThat(http.get("/v1/ns/catalog/services", join(in, "serviceNameParam", "o.*s"))
                        .ok()
                        .json())
                .isEqualTo(Json.parse("""
                        {"count": 1, "serviceList": [{"name": "orders", "groupName": "DEFAULT_GROUP", "clusterCount": 2,
                          "ipCount": 3, "healthyInstanceCount": 2, "triggerFlag": "false", "ephemeral": true}]}"""));
        assertThat(http.get("/v1/ns/service/names", join(in, "expr", "shop@@"))
                        .ok()
                        .json()
                        .at("/services/searched"))
                .isEqualTo(Json.parse("[\"shop@@stock\"]"));
        JsonNode whole = http.get(list, join(in, "withInstances", true)).data();
        assertThat(Json.column(whole.at("/pageItems/0/clusterMap/DEFAULT/hosts"), "port"))
                .containsExactly("8001", "8002");
    }

    @Test
    void operatorsSeeEveryInstanceWithItsState() {
        Object[] orders = join(fill("catalogued"), "serviceName", "orders");

        assertThat(Json.column(
                        http.get(ADMIN + "/instance/list", join(orders, "healthyOnly", true))
                                .data(),
                        "port"))
                .containsExactly("8001", "8003");
        assertThat(Json.column(
                        http.get("/v1/ns/catalog/instances", join(orders, "clusterName", "east"))
                                .ok()
                                .json()
                                .path("list"),
                        "port"))
                .containsExactly("8003");
        assertThat(Json.column(
                        http.get("/v2/ns/catalog/instances", join(orders, "healthyOnly", false))
                                .data()
                                .path("instances"),
                        "port"))
                .containsExactly("8002");
        assertThat(Json.column(
                        http.get("/v1/ns/catalog/service", orders).ok().json().path("clusters"), "name"))
                .containsExactly("DEFAULT", "east");
        JsonNode statuses = Json.parse("{\"ips\": [\"127.0.0.1:8004_true\"]}");
        assertThat(http.get("/v1/ns/instance/statuses", "key", "catalogued##shop@@stock")
                        .ok()
                        .json())
                .isEqualTo(statuses);
        assertThat(http.get("/v2/ns/instance/statuses/catalogued%23%23shop@@stock")
                        .ok()
                        .json())
                .isEqualTo(statuses);
        http.get(ADMIN + "/instance/list", "serviceName", "never-registered").hasCode(404, 20004);
    }

    @Test
    void prometheusFindsTargetsWithLabelsThatItTakes() {
        fill("scraped");

        assertThat(http.get("/prometheus/namespaceId/scraped").ok().json()).hasSize(4);
        JsonNode target = http.get("/prometheus/namespaceId/scraped/service/stock")
                .ok()
                .json()
                .get(0);
        assertThat(target.path("targets")).isEqualTo(Json.parse("[\"127.0.0.1:8004\"]"));
        assertThat(target.at("/labels/__meta_clusterName").asText()).isEqualTo("DEFAULT");
        assertThat(target.path("labels").fieldNames()).toIterable().contains("_9_lives", "preserved_ip_delete_timeout");
        assertThat(http.get("/prometheus").ok().json()).contains(target);
    }

    @Test
    void listingsHoldOnlyWhatTheCallerMayRead() {
        Object[] in = fill("guarded");
        node.addUser("stock-reader", "password-of-a-reader", "guarded:*:naming/stock", "r");
        Http reader = node.as("stock-reader", "password-of-a-reader");

        JsonNode page = reader.get(ADMIN + "/service/list", in).data();
        assertThat(names(page)).containsExactly("stock");
        assertThat(page.path("totalCount").asInt()).isEqualTo(1);
        assertThat(reader.get("/v1/ns/service/names").ok().json().path("services"))
                .isEqualTo(Json.parse("{\"guarded\": [\"shop@@stock\"]}"));
        reader.get(ADMIN + "/service/list").hasStatus(403);
        reader.get("/v1/ns/instance/statuses", "key", "guarded##orders").hasStatus(403);
    }

    @Test
    void aClientIsFoundByWhatItPublishesAndSubscribesTo() throws Exception {
        Object[] byId;
        try (var client = GrpcClient.connect(node.grpcPort())) {
            client.register("published", 8001);
            client.subscribe("subscribed");
            api.register("published", 18_002, "metadata", NO_EXPIRY);

            String publishers = ADMIN + "/client/service/publisher/list";
            String id = http.get(publishers, "serviceName", "published", "port", 8001)
                    .data()
                    .at("/0/clientId")
                    .asText();
            byId = new Object[] {"clientId", id};
            assertThat(Json.column(
                            http.get(publishers, "serviceName", "published").data(), "clientId"))
                    .containsExactlyInAnyOrder(id, "127.0.0.1:18002#true");
            assertThat(Json.elements(http.get("/v2/ns/client/list").data()))
                    .map(JsonNode::asText)
                    .contains(id, "127.0.0.1:18002#true");
            assertThat(http.get(ADMIN + "/client", byId).data().path("version").asText())
                    .isEqualTo("Nacos-Java-Client:v3.0.3");
            assertThat(http.get("/v2/ns/client/publish/list", byId).data()).isEqualTo(Json.parse("""
                    [{"namespace": "public", "group": "DEFAULT_GROUP", "serviceName": "published",
                      "registeredInstance": {"ip": "127.0.0.1", "port": 8001, "cluster": "DEFAULT"}}]"""));
            assertThat(Json.column(
                            http.get(ADMIN + "/client/subscribe/list", byId).data(), "serviceName"))
                    .containsExactly("subscribed");
            JsonNode subscribers = http.get("/v1/ns/service/subscribers", "serviceName", "subscribed")
                    .ok()
                    .json();
            assertThat(Json.column(subscribers.path("subscribers"), "clientId")).containsExactly(id);
            assertThat(http.get("/v1/ns/operator/metrics", "onlyStatus", false)
                            .ok()
                            .json()
                            .path("connectionBasedClientCount")
                            .asInt())
                    .isPositive();
        }
        eventually(() -> http.get(ADMIN + "/client", byId).hasCode(404, 20004));
    }

    @Test
    void switchesAreFixedAndSaySo() {
        String switches = ADMIN + "/ops/switches";
        assertThat(http.get(switches).data().path("pushEnabled").asBoolean()).isTrue();

        http.put(switches, "entry", "pushEnabled", "value", true).data();

        assertThat(http.put(switches, "entry", "pushEnabled", "value", false)
                        .hasStatus(501)
                        .text())
                .contains("it is always true");
        assertThat(http.get(ADMIN + "/health/checkers").data().fieldNames())
                .toIterable()
                .containsExactly("TCP", "HTTP", "NONE");
        assertThat(http.get("/v1/ns/service/selector/types").ok().json())
                .isEqualTo(Json.parse("{\"code\": 200, \"message\": null, \"data\": [\"none\"]}"));
    }
}
