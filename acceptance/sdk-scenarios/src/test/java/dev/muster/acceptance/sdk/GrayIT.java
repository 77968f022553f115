package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.SharedNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@ExtendWith(SharedNode.class)
@Execution(ExecutionMode.CONCURRENT)
class GrayIT {
    private static final String CONFIG = "/v3/admin/cs/config";

    @RegisterExtension
    final Clients clients = new Clients();

    private final Node node;

    GrayIT(Node node) {
        this.node = node;
    }

    @Test
    void aListenerFollowsABetaAsItAppearsChangesAndGoes() throws Exception {
        NacosApi api = node.api();
        api.publish("canary", "formal");
        ConfigService client = clients.config(node.address());
        Contents contents = Contents.listen(client, "canary");
        eventually(() -> assertThat(listener("canary").path("md5").asText()).isNotEmpty());
        String ip = listener("canary").path("ip").asText();

        api.publish("canary", "for others", "betaIps", "127.0.0.99");
        api.publish("canary", "beta 1", "betaIps", ip);
        contents.awaitExactly("beta 1");
        api.publish("canary", "newer formal");
        api.publish("canary", "beta 2", "betaIps", ip);
        contents.awaitExactly("beta 1", "beta 2");
        assertThat(client.getConfig("canary", GROUP, Clients.TIMEOUT_MS)).isEqualTo("beta 2");
        eventually(() -> {
            JsonNode listener = listener("canary");
            assertThat(listener.path("grayName").asText()).isEqualTo("beta");
            assertThat(listener.path("md5")).isEqualTo(listener.path("servedMd5"));
        });

        node.http()
                .delete(CONFIG + "/beta", "dataId", "canary", "groupName", GROUP)
                .data();
        contents.awaitExactly("beta 1", "beta 2", "newer formal");
    }

    @Test
    @Tag(Clients.SINCE_2)
    void aLabelledClientGetsItsTagUntilThatIsPromotedForAll() throws Exception {
        node.api().publish("coloured", "formal");
        Contents plain = Contents.listen(clients.config(node.address()), "coloured");
        Contents blue = Contents.listen(
                clients.config(node.address(), "nacos.app.conn.labels", "Vipserver-Tag=blue"), "coloured");

        node.api().publish("coloured", "blue 1", "tag", "blue");
        blue.awaitExactly("blue 1");
        node.api().publish("coloured", "blue 2", "tag", "blue");
        blue.awaitExactly("blue 1", "blue 2");
        node.http()
                .post(CONFIG + "/gray/promote", "dataId", "coloured", "groupName", GROUP, "grayName", "tag_blue")
                .data();
        plain.awaitExactly("blue 2");
        node.api().publish("coloured", "later");

        blue.awaitExactly("blue 1", "blue 2", "later");
    }

    private JsonNode listener(String dataId) {
        return node.http()
                .get(CONFIG + "/listener", "dataId", dataId, "groupName", GROUP)
                .data()
                .at("/listeners/0");
    }
}
