package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.join;
import static dev.muster.acceptance.harness.NacosApi.portsOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpInstanceIT extends WireTest {
    @ParameterizedTest
    @CsvSource({"/v1/ns/instance, /hosts", "/v2/ns/instance, /data/hosts", "/v3/client/ns/instance, /data"})
    void everyVersionRegistersListsAndDeregisters(String route, String hosts) {
        String service = "routes" + route.replace('/', '-');
        Object[] scope = {"serviceName", service, "groupName", "billing", "namespaceId", "staging"};
        Object[] instance = join(scope, "ip", "127.0.0.1", "port", 8001, "clusterName", "east");

        Reply registered = http.post(route, join(instance, "weight", 2.5, "metadata", "{\"zone\": \"华东\"}"));

        assertThat(
                        route.startsWith("/v1")
                                ? registered.ok().text()
                                : registered.data().asText())
                .isEqualTo("ok");
        JsonNode expected = Json.parse("""
                {"instanceId": "127.0.0.1#8001#east#billing@@%1$s", "serviceName": "billing@@%1$s",
                 "ip": "127.0.0.1", "port": 8001, "weight": 2.5, "clusterName": "east", "metadata": {"zone": "华东"},
                 "healthy": true, "enabled": true, "ephemeral": true,
                 "instanceHeartBeatInterval": 5000, "instanceHeartBeatTimeOut": 15000, "ipDeleteTimeout": 30000}""".formatted(service));
        assertThat(http.get(route + "/list", scope).ok().json().at(hosts))
                .singleElement()
                .satisfies(host -> assertThat(host.properties()).containsAll(expected.properties()));
        assertThat(api.ports(service)).isEmpty();

        http.delete(route, instance).ok();
        eventually(() -> assertThat(
                        portsOf(http.get(route + "/list", scope).ok().json().at(hosts)))
                .isEmpty());
    }

    @Test
    void v1TakesItsOlderSpellings() {
        api.register("billing@@spellings", 8001, "groupName", "ignored", "metadata", "a=1,b=2", "namespaceId", "");
        api.register("billing@@spellings", 8002, "enable", false);

        JsonNode info = api.serviceInfo("spellings", "groupName", "billing", "namespaceId", "public");

        assertThat(info.path("name").asText()).isEqualTo("billing@@spellings");
        assertThat(portsOf(info.path("hosts"))).containsExactly(8001);
        assertThat(info.at("/hosts/0/metadata")).isEqualTo(Json.parse("{\"a\": \"1\", \"b\": \"2\"}"));
    }

    @Test
    void listsAreFilteredByClusterAndHealth() {
        api.register("filtered", 8001, "clusterName", "east");
        api.register("filtered", 8002, "clusterName", "west");
        api.register("filtered", 8003, "clusterName", "north", "healthy", false);

        assertThat(api.ports("filtered", "clusters", "east,north")).containsExactlyInAnyOrder(8001, 8003);
        assertThat(api.ports("filtered", "healthyOnly", true)).containsExactlyInAnyOrder(8001, 8002);
        JsonNode v2 = http.get("/v2/ns/instance/list", "serviceName", "filtered", "clusterName", "west")
                .data();
        assertThat(portsOf(v2.path("hosts"))).containsExactly(8002);
        JsonNode v3 = http.get("/v3/client/ns/instance/list", "serviceName", "filtered", "clusterName", "west")
                .data();
        assertThat(portsOf(v3)).containsExactly(8002);
    }

    @ParameterizedTest
    @CsvSource({"ipv6-bare, ::1", "ipv6-bracketed, [::1]", "ipv6-long, 0:0:0:0:0:0:0:1", "host-name, localhost"})
    void anAddressComesBackAsItWasWritten(String service, String ip) {
        api.register(service, 8001, "ip", ip);
        assertThat(Json.column(api.hosts(service), "ip")).containsExactly(ip);

        api.deregister(service, 8001, "ip", ip);
        eventually(() -> assertThat(api.ports(service)).isEmpty());
    }

    @Test
    void servicesAreListedWithinTheirNamespaceAndGroup() {
        api.register("a", 8001, "namespaceId", "listed");
        api.register("b", 8001, "namespaceId", "listed");
        api.register("c", 8001, "namespaceId", "listed", "groupName", "other");
        Object[] page = {"namespaceId", "listed", "pageNo", 1, "pageSize", 10};

        JsonNode v1 = http.get("/v1/ns/service/list", page).ok().json();
        JsonNode v2 = http.get("/v2/ns/service/list", page).data();

        assertThat(List.of(v1.path("count").asInt(), v2.path("count").asInt())).containsOnly(2);
        assertThat(v1.path("doms")).map(JsonNode::asText).containsExactlyInAnyOrder("a", "b");
        assertThat(v2.path("services")).map(JsonNode::asText).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aServiceThatClientsMadeTakesOnlyOneKindOfInstance() {
        api.register("one-kind", 8001);

        api.tryRegister("one-kind", node.port(), "ephemeral", false).hasStatus(400);

        assertThat(api.ports("one-kind")).containsExactly(8001);
    }

    @ParameterizedTest
    @CsvSource({
        "serviceName, '',     10000, service",
        "ip,          '',     10000, ip",
        "serviceName, a b,    20002, service",
        "port,        65536,  20002, port",
        "clusterName, a b,    20002, cluster",
        "namespaceId, a/b,    20002, namespace",
        "weight,      -1,     21001, weight",
        "weight,      10001,  21001, weight"
    })
    void aBadParameterIsRefusedByName(String name, String value, int code, String mention) {
        Object[] parameters =
                join(new Object[] {name, value}, "serviceName", "refused", "ip", "127.0.0.1", "port", 8001);

        assertThat(http.post("/v1/ns/instance", parameters).hasStatus(400).text())
                .containsIgnoringCase(mention);
        for (String route : List.of("/v2/ns/instance", "/v3/client/ns/instance")) {
            assertThat(http.post(route, parameters).hasCode(400, code).text()).containsIgnoringCase(mention);
        }
        assertThat(api.ports("refused")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"port, eighty", "weight, heavy", "weight, NaN", "metadata, '{\"a\":'"})
    void aValueOfTheWrongFormIsRefusedByName(String name, String value) {
        assertThat(api.tryRegister("misformed", 8001, name, value)
                        .hasStatus(400)
                        .text())
                .containsIgnoringCase(name);

        assertThat(api.ports("misformed")).isEmpty();
    }

    @Test
    void fourKilobytesOfMetadataAreTakenAndTenMegabytesAreNot() {
        api.register("described", 8001, "metadata", "methods=" + "m".repeat(4096));

        Reply refusal = api.tryRegister("described", 8002, "metadata", "methods=" + "m".repeat(10_000_000));

        assertThat(refusal.status()).as(refusal::toString).isIn(400, 413);
        assertThat(refusal.text()).isNotBlank().hasSizeLessThan(1000);
        assertThat(api.hosts("described"))
                .singleElement()
                .satisfies(host ->
                        assertThat(host.at("/metadata/methods").asText()).hasSize(4096));
    }
}
