package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServiceIT extends WireTest {
    @ParameterizedTest
    @ValueSource(strings = {"/v2/ns/service", "/v3/admin/ns/service"})
    void aServiceIsCreatedChangedAndDeletedOnceEmpty(String route) {
        String service = "managed" + route.replace('/', '-');
        Object[] name = {"serviceName", service};
        http.get(route, name).hasCode(400, 21008);

        http.post(route, join(name, "protectThreshold", 0.5)).data();
        http.post(route, name).hasCode(400, 21007);
        assertThat(http.get(route, name).data().path("protectThreshold").asDouble())
                .isEqualTo(0.5);
        http.put(route, join(name, "protectThreshold", 0.25, "metadata", "{\"team\": \"billing\"}"))
                .data();
        api.register(service, 8001);
        JsonNode detail = http.get(route, name).data();
        assertThat(detail.path("protectThreshold").asDouble()).isEqualTo(0.25);
        assertThat(detail.at("/metadata/team").asText()).isEqualTo("billing");

        http.delete(route, name).hasCode(400, 21009);
        api.deregister(service, 8001);
        http.delete(route, name).data();
        http.get(route, name).hasCode(400, 21008);
    }

    @Test
    void atTheProtectionThresholdEveryInstanceIsReportedHealthy() {
        http.post("/v1/ns/service", "serviceName", "protected", "protectThreshold", 0.5)
                .ok();
        Object[] lasting = {"metadata", NO_EXPIRY};
        api.register("protected", 8001, lasting);
        api.register("protected", 8002, lasting);
        api.register("protected", 8003, join(lasting, "healthy", false));
        assertHealth(false, "true", "true", "false");

        api.deregister("protected", 8002);
        assertHealth(true, "true", "true");

        http.put("/v1/ns/service", "serviceName", "protected", "protectThreshold", 0.25)
                .ok();
        assertHealth(false, "true", "false");
        JsonNode settings =
                http.get("/v1/ns/service", "serviceName", "protected").ok().json();
        assertThat(settings.path("protectThreshold").asDouble()).isEqualTo(0.25);
    }

    private void assertHealth(boolean protecting, String... healthy) {
        JsonNode info = api.serviceInfo("protected");
        assertThat(Json.column(info.path("hosts"), "healthy")).containsExactlyInAnyOrder(healthy);
        assertThat(info.path("reachProtectionThreshold").asBoolean()).isEqualTo(protecting);
    }
}
