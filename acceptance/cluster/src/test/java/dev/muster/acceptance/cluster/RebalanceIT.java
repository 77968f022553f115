package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RebalanceIT extends ThreeNodeDrill {
    private static final String LOADER = "/v3/admin/core/loader/";
    private static final String SERVICE = "moving";
    private static final int PROVIDERS = 20;

    @Test
    void clientsSpreadToANodeThatReturnsAndNoInstanceDropsOut() throws Exception {
        Node first = cluster.node(0);
        Node returning = cluster.node(2);
        returning.stop();
        List<NamingClient> providers = new ArrayList<>();
        for (int i = 0; i < PROVIDERS; i++) {
            providers.add(new NamingClient(clients.naming(Cluster.addresses(cluster.nodes()))));
            providers.get(i).register(SERVICE, 8000 + i);
        }
        eventually(() -> assertThat(first.api().ports(SERVICE)).hasSize(PROVIDERS));
        NamingClient consumer = clientOf(first).subscribe(SERVICE);

        cluster.start();
        eventually(() -> assertThat(providers).anyMatch(provider -> provider.isOn(returning)));

        // An operator piles them up again, through a node that has none of them, and then levels them.
        eventually(() -> {
            for (Node node : cluster.except(first))
                node.http()
                        .post(LOADER + "reloadCurrent", "count", 0, "redirectAddress", first.address())
                        .data();
            assertThat(clientCounts(returning).get(0)).isGreaterThan(PROVIDERS - 4);
        });
        eventually(() -> {
            returning.http().post(LOADER + "smartReloadCluster").data();
            assertThat(clientCounts(returning)).containsExactly(7, 7, 7);
        });

        providers.forEach(NamingClient::awaitRedone);
        consumer.awaitRedone();
        assertThat(consumer.everythingHeard())
                .isNotEmpty()
                .allSatisfy(list -> assertThat(list).hasSize(PROVIDERS));

        // Nothing is left over from the moves: an instance goes with its client.
        for (NamingClient provider : providers) provider.sdk().shutDown();
        eventually(() -> assertThat(first.api().ports(SERVICE)).isEmpty());
    }

    @Test
    void anyNodeListsAndMovesAClientOfAnother() throws Exception {
        Node home = cluster.node(0);
        Node asked = cluster.node(1);
        NamingClient client = clientOf(cluster, home);
        eventually(() -> assertThat(clientCounts(asked)).containsExactly(1, 0, 0));
        assertThat(asked.http().get(LOADER + "current").data()).isEmpty();

        JsonNode listed = asked.http().get(LOADER + "current", "cluster", true).data();
        assertThat(listed.findValuesAsText("node")).containsExactly(home.address());
        asked.http()
                .post(
                        LOADER + "reloadClient",
                        "connectionId",
                        listed.fieldNames().next(),
                        "redirectAddress",
                        cluster.node(2).address())
                .data();

        eventually(() -> assertThat(client.isOn(cluster.node(2))).isTrue());
    }

    @Test
    void nacossRaftCommandMovesTheLeadership() {
        Node heir = cluster.except(cluster.leader()).get(0);

        eventually(() -> {
            heir.http()
                    .post(
                            "/v3/admin/core/ops/raft",
                            "command",
                            "transferLeader",
                            "value",
                            heir.host() + ":" + (heir.port() - 1000))
                    .data();
            assertThat(cluster.leader()).isSameAs(heir);
        });
    }

    private static List<Integer> clientCounts(Node asked) {
        return Json.column(asked.http().get(LOADER + "cluster").data().path("detail"), "sdkConCount").stream()
                .map(Integer::valueOf)
                .toList();
    }
}
