package dev.muster.naming.distro;

import static dev.muster.naming.distro.Script.ORDERS;
import static dev.muster.naming.distro.SimulatedCluster.instance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.cluster.Identity;
import dev.muster.cluster.PeerTransport;
import dev.muster.cluster.TestNetwork;
import dev.muster.naming.ConnectionInstances;
import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.Naming;
import dev.muster.naming.NamingException;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistroOnSocketsTest {
    private static final long MINUTE_MS = 60_000;

    @TempDir
    Path folder;

    private record Node(Naming naming, PeerTransport transport) {}

    private final Vertx vertx = Vertx.vertx();
    private final TestNetwork network = new TestNetwork();
    private final Map<Integer, Node> nodes = new HashMap<>();

    @Test
    void threeSkewedNodesGoThroughAPartitionAndARestart() throws Exception {
        Naming one = start(1);
        Naming two = start(2);
        Naming three = start(3);
        ConnectionInstances client = one.connect();
        client.register(ORDERS, List.of(provider(1, 1)));
        for (Naming naming : List.of(one, two, three)) {
            naming.heartbeats().register(ORDERS, provider(2, 1)).join();
            assertThat(naming.registry().image(ORDERS).instances()).contains(provider(2, 1));
        }
        awaitEverywhere(provider(1, 1), provider(2, 1));
        assertThat(one.listTimeMs()).isGreaterThan(System.currentTimeMillis() + 2 * MINUTE_MS);

        network.cut(3, 1);
        network.cut(3, 2);
        three.heartbeats().register(ORDERS, provider(2, 2)).join();
        three.connect().register(ORDERS, List.of(provider(3, 1)));
        await().atMost(Duration.ofSeconds(30))
                .until(() -> nodes.get(3).transport.peers().isEmpty());
        two.heartbeats().register(ORDERS, provider(2, 3)).join();
        network.heal();
        awaitEverywhere(provider(1, 1), provider(2, 3), provider(3, 1));

        one.distro().drain();
        client.close();
        stop(1);
        assertThat(start(1).registry().image(ORDERS).instances()).contains(provider(1, 1), provider(3, 1));
        two.connect().register(ORDERS, List.of(provider(1, 2)));
        three.heartbeats().deregister(ORDERS, provider(2, 3).endpoint()).join();
        awaitEverywhere(provider(1, 2), provider(3, 1));
    }

    @Test
    void theLargestBatchReachesAPeerAndALargerOneIsRefused() throws Exception {
        ConnectionInstances client = start(1).connect();
        start(2);
        Metadata large = Metadata.of(Map.of("k", "x".repeat(65_000)));
        List<Instance> batch = IntStream.range(0, 258)
                .mapToObj(port -> instance(port, 1, large))
                .toList();

        client.register(ORDERS, batch.subList(0, 257));
        assertThatThrownBy(() -> client.register(ORDERS, batch))
                .isInstanceOf(NamingException.class)
                .hasMessageContaining("over the limit");
        await().atMost(Duration.ofSeconds(30))
                .until(() ->
                        nodes.get(2).naming.registry().image(ORDERS).instances().size() == 257);
    }

    @AfterEach
    void stopAll() {
        List.copyOf(nodes.keySet()).forEach(this::stop);
        network.close();
        vertx.close().await();
    }

    /** Node n's clock is n minutes fast. Returns once it is ready. */
    private Naming start(int index) throws Exception {
        var transport = new PeerTransport(
                vertx,
                Identity.open(folder.resolve("n" + index)),
                network.plug(index, () -> System.currentTimeMillis() + index * MINUTE_MS));
        IntStream.rangeClosed(1, 3).mapToObj(network::address).forEach(transport::dial);
        var naming = new Naming(false, Integer.MAX_VALUE, () -> Long.MAX_VALUE);
        nodes.put(index, new Node(naming, transport));
        CompletableFuture<?> ready = naming.distro().join(transport);
        transport.start();
        ready.get(30, TimeUnit.SECONDS);
        return naming;
    }

    private void stop(int index) {
        Node node = nodes.remove(index);
        node.naming.close();
        node.transport.close();
    }

    private void awaitEverywhere(Instance... expected) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            for (Node node : nodes.values()) {
                assertThat(node.naming.registry().image(ORDERS).instances()).containsExactlyInAnyOrder(expected);
            }
            assertThat(nodes.values().stream()
                            .map(node -> node.naming.distro().status().checksum())
                            .distinct())
                    .hasSize(1);
        });
    }

    private static Instance provider(int port, int weight) {
        return instance(port, weight, Metadata.of(Map.of("zone", "东")));
    }
}
