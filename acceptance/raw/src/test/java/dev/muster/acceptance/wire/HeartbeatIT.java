package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeartbeatIT extends WireTest {
    private static final int BEAT_TAKEN = 10200;
    private static final int INSTANCE_UNKNOWN = 20404;

    @Test
    void withoutBeatsAnInstanceIsUnhealthyAfterFifteenSecondsAndGoneAfterThirty() {
        long start = System.nanoTime();
        api.register("unbeaten", 8001);

        eventually(() -> assertThat(health("unbeaten")).containsExactly("false"));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(14_900));

        eventually(() -> assertThat(health("unbeaten")).isEmpty());
        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .isBetween(Duration.ofMillis(29_900), Duration.ofSeconds(50));
    }

    @Test
    void metadataShortensTheTimes() {
        api.register("hasty", 8001);
        api.register("hasty", 8002, times(500, 1000, 600_000));
        api.register("hasty", 8003, times(500, 1000, 2000));

        // The instance with the default times is the clock: it is healthy for 15 s.
        eventually(() -> {
            assertThat(api.ports("hasty")).containsExactlyInAnyOrder(8001, 8002);
            assertThat(api.ports("hasty", "healthyOnly", true)).containsExactly(8001);
        });
        assertThat(lightBeat("/v1/ns/instance/beat", "hasty", 8002)
                        .path("clientBeatInterval")
                        .asInt())
                .isEqualTo(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/ns/instance/beat", "/v2/ns/instance/beat"})
    void lightBeatsKeepAnInstancePastItsTimeout(String route) throws InterruptedException {
        String service = "beating" + route.replace('/', '-');
        api.register(service, 8001, times(1000, 10_000, 10_000));

        throughout(Duration.ofSeconds(15), () -> {
            JsonNode reply = lightBeat(route, service, 8001);
            assertThat(reply.path("code").asInt()).isEqualTo(BEAT_TAKEN);
            assertThat(reply.path("lightBeatEnabled").asBoolean()).isTrue();
        });

        assertThat(health(service)).containsExactly("true");
    }

    @Test
    void aV3BeatHealsAnInstanceButRegistersNone() {
        Object[] beat = {"serviceName", "healed", "ip", "127.0.0.1", "port", 8001, "heartBeat", true};
        http.post("/v3/client/ns/instance", beat).hasCode(200, 21003);
        api.register("healed", 8001, times(500, 2000, 600_000));
        eventually(() -> assertThat(health("healed")).containsExactly("false"));

        eventually(() -> {
            http.post("/v3/client/ns/instance", beat).data();
            assertThat(health("healed")).containsExactly("true");
        });
    }

    @Test
    void onlyAFullBeatRegistersAnUnknownInstance() {
        assertThat(lightBeat("/v1/ns/instance/beat", "revived", 8001)
                        .path("code")
                        .asInt())
                .isEqualTo(INSTANCE_UNKNOWN);
        assertThat(api.ports("revived")).isEmpty();

        String beat = """
                {"serviceName": "DEFAULT_GROUP@@revived", "ip": "127.0.0.1", "port": 8001, "cluster": "east",
                 "weight": 3.0, "metadata": {"a": "1"}, "period": 5000, "scheduled": false, "stopped": false}""";
        JsonNode reply = http.put("/v1/ns/instance/beat", "serviceName", "DEFAULT_GROUP@@revived", "beat", beat)
                .ok()
                .json();

        assertThat(reply.path("code").asInt()).isEqualTo(BEAT_TAKEN);
        assertThat(reply.path("clientBeatInterval").asInt()).isEqualTo(5000);
        assertThat(api.hosts("revived")).singleElement().satisfies(host -> {
            assertThat(host.path("clusterName").asText()).isEqualTo("east");
            assertThat(host.path("weight").asDouble()).isEqualTo(3);
            assertThat(host.at("/metadata/a").asText()).isEqualTo("1");
        });
    }

    @Test
    void aBeatThatIsNotJsonIsRefused() {
        Reply reply = http.put("/v1/ns/instance/beat", "serviceName", "DEFAULT_GROUP@@garbled", "beat", "{\"ip\":");

        assertThat(reply.hasStatus(400).text()).containsIgnoringCase("beat");
    }

    private JsonNode lightBeat(String route, String service, int port) {
        return http.put(route, "serviceName", GROUP + "@@" + service, "ip", "127.0.0.1", "port", port)
                .ok()
                .json();
    }

    private List<String> health(String service) {
        return Json.column(api.hosts(service), "healthy");
    }

    private static Object[] times(int intervalMs, int unhealthyMs, int removalMs) {
        return new Object[] {
            "metadata",
            "preserved.heart.beat.interval=%d,preserved.heart.beat.timeout=%d,preserved.ip.delete.timeout=%d"
                    .formatted(intervalMs, unhealthyMs, removalMs)
        };
    }
}
