package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static dev.muster.acceptance.cluster.Checks.awaitSeeing;
import static dev.muster.acceptance.cluster.Checks.awaitWeights;
import static dev.muster.acceptance.cluster.Checks.since;
import static dev.muster.acceptance.cluster.Checks.weights;
import static dev.muster.acceptance.harness.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Cuts off the first node, whose clock is ahead, and gives it every chance to bring stale instances back: it keeps
 * hearing heartbeats, and its writes carry the later times.
 */
final class SkewedPartition {
    private static final String SERVICE = "incident";
    private static final Object[] SLOW_TO_EXPIRE = {
        "metadata", "preserved.heart.beat.timeout=3600000,preserved.ip.delete.timeout=3600000"
    };

    // The ports of heartbeat instances.
    private static final int REWEIGHTED = 8001;
    private static final int STOPPED_EARLY = 8002;
    private static final int STOPPED_LATE = 8003;
    private static final int NEW_IN_MINORITY = 8004;
    private static final int NEW_IN_MAJORITY = 8005;
    // The ports of instances that SDK clients hold.
    private static final int SDK_REWEIGHTED = 8011;
    private static final int SDK_STOPPED = 8012;
    private static final int SDK_IN_MINORITY = 8013;

    private static final Map<Integer, Double> IN_MAJORITY =
            Map.of(REWEIGHTED, 3.0, NEW_IN_MAJORITY, 1.0, SDK_REWEIGHTED, 3.0);

    private final Drill drill;
    private final Cluster cluster;
    private final Node ahead;
    private final List<Node> majority;

    SkewedPartition(Drill drill, Cluster cluster) {
        this.drill = drill;
        this.cluster = cluster;
        this.ahead = cluster.node(0);
        this.majority = cluster.except(ahead);
    }

    /**
     * Returns the time from healing until all nodes agree.
     *
     * @param gap between the old weight and the new; less than the skew, so that the clocks put them in the wrong order
     * @param length the least time for which the partition lasts
     */
    Duration run(Duration gap, Duration length) throws Exception {
        NacosApi other = majority.get(0).api();
        NamingClient reweighted = drill.clientOf(majority.get(0));
        NamingClient stopped = drill.clientOf(majority.get(1));
        NamingClient inMinority = drill.clientOf(ahead);
        try (var beats = Heartbeats.start(cluster.nodes(), List.of(SERVICE), REWEIGHTED)) {
            try (var untilStopped = Heartbeats.start(cluster.nodes(), List.of(SERVICE), STOPPED_LATE)) {
                reweighted.register(SERVICE, SDK_REWEIGHTED);
                stopped.register(SERVICE, SDK_STOPPED);
                ahead.api().register(SERVICE, REWEIGHTED);
                ahead.api().register(SERVICE, STOPPED_EARLY, SLOW_TO_EXPIRE);
                ahead.api().register(SERVICE, STOPPED_LATE);
                awaitPorts(
                        cluster.nodes(), SERVICE, REWEIGHTED, STOPPED_EARLY, STOPPED_LATE, SDK_REWEIGHTED, SDK_STOPPED);

                long cut = System.nanoTime();
                cluster.partition(ahead);
                // Once the connections have been given up, only the repair by checksums can carry these changes.
                awaitSeeing(List.of(ahead));
                awaitSeeing(majority);
                ahead.api().register(SERVICE, STOPPED_EARLY, SLOW_TO_EXPIRE);
                ahead.api().register(SERVICE, REWEIGHTED, "weight", 2);
                Thread.sleep(gap.toMillis());
                other.register(SERVICE, REWEIGHTED, "weight", 3);
                other.deregister(SERVICE, STOPPED_EARLY);
                reweighted.register(SERVICE, SDK_REWEIGHTED, 3);
                stopped.deregister(SERVICE, SDK_STOPPED);
                other.register(SERVICE, NEW_IN_MAJORITY, SLOW_TO_EXPIRE);
                ahead.api().register(SERVICE, NEW_IN_MINORITY, SLOW_TO_EXPIRE);
                inMinority.register(SERVICE, SDK_IN_MINORITY);
                Thread.sleep(Math.max(0, length.minus(since(cut)).toMillis()));
            }
            other.deregister(SERVICE, STOPPED_LATE);
            awaitWeights(majority, SERVICE, IN_MAJORITY);
            assertThat(weights(ahead, SERVICE))
                    .containsEntry(REWEIGHTED, 2.0)
                    .containsKeys(STOPPED_EARLY, STOPPED_LATE, NEW_IN_MINORITY, SDK_IN_MINORITY);
            return heal();
        }
    }

    private Duration heal() throws Exception {
        NamingClient subscriber = drill.clientOf(majority.get(1)).subscribe(SERVICE);
        var everywhere = new HashMap<>(IN_MAJORITY);
        everywhere.putAll(Map.of(NEW_IN_MINORITY, 1.0, SDK_IN_MINORITY, 1.0));

        long healed = System.nanoTime();
        cluster.heal();
        awaitWeights(cluster.nodes(), SERVICE, everywhere);
        Duration convergence = since(healed);

        throughout(
                Duration.ofSeconds(5),
                () -> cluster.nodes()
                        .forEach(node -> assertThat(weights(node, SERVICE))
                                .as("on %s", node)
                                .isEqualTo(everywhere)));
        subscriber.awaitEvent(everywhere.keySet().stream().sorted().toArray(Integer[]::new));
        assertThat(subscriber.everythingHeard())
                .map(list -> list.stream().collect(Collectors.toMap(Instance::getPort, Instance::getWeight)))
                .allSatisfy(heard -> {
                    assertThat(heard).containsAllEntriesOf(IN_MAJORITY);
                    assertThat(everywhere).containsAllEntriesOf(heard);
                });
        return convergence;
    }
}
