package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitConfig;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static dev.muster.acceptance.cluster.Checks.awaitSeeing;
import static dev.muster.acceptance.cluster.Checks.since;
import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.ports;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One node of three stops or dies. */
class NodeLossIT extends ThreeNodeDrill {
    /** Half the shortest time for which the instances of a lost connection are held. */
    private static final Duration AT_ONCE = Duration.ofSeconds(15);

    @Test
    void theAcceptanceWalk() throws Exception {
        for (Node node : cluster.nodes()) {
            node.http().get("/v3/admin/core/state/readiness").data();
            String token = node.http()
                    .post("/v3/auth/user/login", "username", "nacos", "password", Node.ADMIN_PASSWORD)
                    .ok()
                    .json()
                    .path("accessToken")
                    .asText();
            eventually(() -> {
                JsonNode members = node.http()
                        .with("accessToken", token)
                        .get("/v3/admin/core/cluster/node/list")
                        .data();
                assertThat(Json.column(members, "state")).containsExactly("UP", "UP", "UP");
                assertThat(Json.column(members, "leader")).containsOnlyOnce("true");
            });
            assertThat(node.http().get("/v1/ns/operator/servers").ok().text().lines())
                    .filteredOn(line -> line.contains("\"ip\""))
                    .hasSize(3);
        }
        Node stopped = cluster.leader();
        NamingClient client = clientOf(cluster, stopped);
        client.register("walk-ephemeral", 8001);
        stopped.api().createUnprobed("walk-persistent");
        client.registerPersistent("walk-persistent", 8002);

        stopped.stop();

        client.awaitLeaving(stopped);
        client.awaitRedone();
        assertThat(client.query("walk-ephemeral")).containsExactly(8001);
        assertThat(client.query("walk-persistent")).containsExactly(8002);
        awaitPorts(cluster.except(stopped), "walk-ephemeral", 8001);
        awaitPorts(cluster.except(stopped), "walk-persistent", 8002);
    }

    @ParameterizedTest(name = "killed: {0}")
    @ValueSource(booleans = {false, true})
    void noPushOmitsAProviderWhoseNodeGoes(boolean killed) throws Exception {
        String service = "provided-" + killed;
        Node lost = cluster.node(0);
        NamingClient provider = clientOf(cluster, lost);
        provider.register(service, 8001);
        awaitPorts(cluster.nodes(), service, 8001);
        NamingClient consumer = clientOf(cluster.node(1)).subscribe(service);
        NamingClient neighbour = clientOf(cluster.node(2));

        // The neighbour's changes make sure that there are pushes throughout.
        try (var changes = Loops.every(Duration.ofMillis(50), round -> neighbour.register(service, 8002, 1 + round))) {
            consumer.awaitEvent(8001, 8002);
            if (killed) {
                lost.kill();
            } else {
                lost.stop();
            }
            provider.awaitLeaving(lost);
            provider.awaitRedone();
            awaitSeeing(cluster.except(lost));
        }
        neighbour.deregister(service, 8002);
        consumer.awaitEvent(8001);
        assertThat(consumer.everythingHeard())
                .allSatisfy(list -> assertThat(ports(list)).containsOnlyOnce(8001));

        long start = System.nanoTime();
        provider.deregister(service, 8001);
        consumer.awaitEvent();
        assertThat(since(start)).isLessThan(AT_ONCE);
    }

    @Test
    void aClientThatMovesOffAKilledNodeAndDeregistersIsGoneAtOnce() throws Exception {
        Node killed = cluster.node(1);
        NamingClient provider = clientOf(cluster, killed);
        provider.register("leaving", 8001);
        awaitPorts(cluster.nodes(), "leaving", 8001);

        killed.kill();
        provider.awaitLeaving(killed);
        long start = System.nanoTime();
        provider.deregister("leaving", 8001);

        awaitPorts(cluster.except(killed), "leaving");
        assertThat(since(start)).isLessThan(AT_ONCE);
        cluster.start();
        assertThat(killed.api().ports("leaving")).isEmpty();
    }

    @Test
    void theOthersTakeOverTheHeartbeatInstancesOfADeadNode() throws Exception {
        // So many that the dead node was responsible for some, whichever they are.
        List<String> services =
                IntStream.range(0, 24).mapToObj(i -> "sharded-" + i).toList();
        Node killed = cluster.node(2);
        List<Node> others = cluster.except(killed);
        try (var beats = Heartbeats.start(others.subList(0, 1), services, 8001)) {
            for (String service : services) {
                killed.api().register(service, 8001);
                killed.api().register(service, 8002);
            }
            services.forEach(service -> awaitPorts(others, service, 8001, 8002));

            killed.kill();

            // The silent instance takes 30 s to expire, and so would the other if its heartbeats were lost.
            services.forEach(service -> awaitPorts(others, service, 8001));
            for (String service : services) {
                assertThat(others.get(1).api().ports(service, "healthyOnly", true))
                        .containsExactly(8001);
                others.get(1).api().register(service, 8003);
            }
            services.forEach(service -> awaitPorts(others, service, 8001, 8003));
        }
    }

    @Test
    void durableWritesGoOnWhenTheLeaderIsKilled() throws Exception {
        Node leader = cluster.leader();
        DurableData before = DurableData.writtenThrough(leader, "before-the-kill");

        leader.kill();

        cluster.leader();
        List<Node> others = cluster.except(leader);
        before.awaitOn(others);
        clientOf(others.get(0)).registerPersistent("before-the-kill", 8002);
        assertThat(clients.config(others.get(1).address()).publishConfig("after-the-kill", GROUP, "new"))
                .isTrue();
        cluster.start();
        awaitPorts(cluster.nodes(), "before-the-kill", 8001, 8002);
        awaitConfig(cluster.nodes(), "after-the-kill", "new");
    }
}
