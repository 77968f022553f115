package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.sdk.Clients;
import org.junit.jupiter.api.Test;

class OverridesIT extends ThreeNodeDrill {
    @Override
    void configure() {
        cluster.nodes().forEach(node -> node.set("muster.naming.override-expiry-seconds", 5));
    }

    private static JsonNode items(Node node, String route, String service) {
        return node.http()
                .get("/v3/admin/ns/" + route, "serviceName", service)
                .data()
                .path("pageItems");
    }

    @Test
    void anInstanceStaysDisabledWhileItsNodeRestartsAndEveryNodeTellsItsStory() throws Exception {
        Node first = cluster.node(0);
        NamingClient provider = clientOf(cluster, first);
        provider.register("orders", 8001);
        clientOf(cluster.node(2)).register("orders", 8002);
        NamingClient consumer = clientOf(cluster.node(1)).subscribe("orders");
        consumer.awaitEvent(8001, 8002);
        assertThat(Json.column(items(first, "service/subscribers", "orders"), "node"))
                .containsExactly(cluster.node(1).address());
        assertThat(Json.column(items(cluster.node(1), "instance/page", "orders"), "owner"))
                .containsExactly(first.address(), cluster.node(2).address());

        cluster.node(1)
                .http()
                .put("/v1/ns/instance", "serviceName", "orders", "ip", "127.0.0.1", "port", 8001, "enabled", false)
                .ok();
        consumer.awaitEvent(8002);
        int pushesBefore = consumer.pushes().size();
        first.kill();
        provider.awaitLeaving(first);
        provider.awaitRedone();
        cluster.start();

        awaitPorts(cluster.nodes(), "orders", 8002);
        assertThat(consumer.pushes().stream().skip(pushesBefore))
                .allSatisfy(push -> assertThat(Clients.ports(push.getHosts())).containsExactly(8002));
        assertThat(Json.column(items(first, "instance/page", "orders"), "enabled"))
                .containsExactly("false", "true");

        provider.deregister("orders", 8001);
        for (Node node : cluster.nodes()) {
            eventually(() -> assertThat(Json.column(items(node, "service/timeline", "orders"), "cause"))
                    .as("on %s", node)
                    .containsSubsequence("override expired", "deregistered", "client moved", "operator", "registered"));
        }
        provider.register("orders", 8001);
        consumer.awaitEvent(8001, 8002);
    }
}
