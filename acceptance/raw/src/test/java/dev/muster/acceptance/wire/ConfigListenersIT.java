package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConfigListenersIT extends WireTest {
    private static final String V1_STATUS = "lisentersGroupkeyStatus";

    @Test
    void everyRouteShowsAConnectionAndALongPollOfOneAddress() throws Exception {
        api.publish("census", "new", "tenant", "census");
        Object[] config = {
            "dataId", "census", "group", GROUP, "groupName", GROUP, "tenant", "census", "namespaceId", "census"
        };
        String groupKey = "census+" + GROUP + "+census";
        CompletableFuture<Reply> poll = http.with("Long-Pulling-Timeout", 120_000)
                .with("Client-AppName", "old-app")
                .send(
                        "POST",
                        "/v1/cs/configs/listener",
                        "Listening-Configs",
                        "census\2" + GROUP + "\2" + Md5.of("new") + "\2census\1");
        try (var client = GrpcClient.connect(node.grpcPort())) {
            client.listen("census", Md5.of("old"), "tenant", "census");
            eventually(() -> assertThat(Json.column(
                            http.get("/v3/admin/cs/config/listener", config)
                                    .data()
                                    .path("listeners"),
                            "app"))
                    .containsExactlyInAnyOrder("old-app", ""));

            for (String route : List.of("/v1/cs/configs/listener", "/v1/cs/communication/configWatchers")) {
                assertThat(http.get(route, config)
                                .ok()
                                .json()
                                .path(V1_STATUS)
                                .path("127.0.0.1")
                                .asText())
                        .isEqualTo(Md5.of("old"));
            }
            Object[] address = join(config, "ip", "127.0.0.1");
            for (String route : List.of("/v1/cs/listener", "/v1/cs/communication/watcherConfigs")) {
                assertThat(http.get(route, address).ok().json().path(V1_STATUS).fieldNames())
                        .toIterable()
                        .containsExactly(groupKey);
            }
            assertThat(http.get("/v3/admin/cs/listener", "ip", "127.0.0.1")
                            .data()
                            .path("listenersStatus")
                            .has(groupKey))
                    .isTrue();
            assertThat(http.get("/v3/admin/cs/listener", "ip", "127.0.0.77")
                            .data()
                            .path("listeners"))
                    .isEmpty();
            assertThat(http.get("/v3/admin/cs/metrics/cluster", address).data())
                    .anyMatch(metrics -> metrics.asText().contains(groupKey));
        }
        api.publish("census", "ends the poll", "tenant", "census");
        assertThat(poll.join().ok().text()).contains("census");
    }
}
