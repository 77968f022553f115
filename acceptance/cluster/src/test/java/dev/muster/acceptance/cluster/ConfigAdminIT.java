package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConfigAdminIT extends ThreeNodeDrill {
    @Test
    void variantsNamespacesAndListenersAreSeenFromEveryNodeAndOutliveARestart() throws Exception {
        Node first = cluster.node(0);
        Node second = cluster.node(1);
        Node third = cluster.node(2);
        eventually(() -> first.api().publish("spread", "blue", "tag", "blue"));
        first.http()
                .post("/v3/admin/core/namespace", "namespaceId", "spread", "namespaceName", "Spread")
                .data();
        CompletableFuture<Reply> poll = second.http()
                .with("Long-Pulling-Timeout", 120_000)
                .send("POST", "/v1/cs/configs/listener", "Listening-Configs", "spread\2" + GROUP + "\2\1");
        eventually(() -> assertThat(Json.column(listeners(third).path("listeners"), "node"))
                .containsExactly(second.address()));
        assertThat(listeners(third, "aggregation", false).path("listeners")).isEmpty();

        third.kill();
        eventually(() -> assertThat(listeners(first).path("silentNodes"))
                .map(JsonNode::asText)
                .containsExactly(third.address()));
        eventually(() -> first.api().publish("spread", "formal"));
        assertThat(poll.join().ok().text()).contains("spread");
        cluster.start();

        eventually(() -> {
            assertThat(third.api().read("spread")).isEqualTo("formal");
            assertThat(third.api().read("spread", "tag", "blue")).isEqualTo("blue");
            third.http()
                    .get("/v3/admin/core/namespace", "namespaceId", "spread")
                    .data();
        });
    }

    private static JsonNode listeners(Node node, Object... more) {
        return node.http()
                .get("/v3/admin/cs/config/listener", join(more, "dataId", "spread", "groupName", GROUP))
                .data();
    }
}
