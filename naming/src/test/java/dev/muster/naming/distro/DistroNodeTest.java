package dev.muster.naming.distro;

import static dev.muster.naming.distro.SimulatedCluster.instance;
import static dev.muster.naming.distro.SimulatedCluster.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.distro.SimulatedCluster.Node;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DistroNodeTest {
    private static final Metadata KILOBYTE = Metadata.of(Map.of("padding", "x".repeat(1000)));

    private final Script script = new Script(3);
    private final SimulatedCluster cluster = script.cluster;

    @Test
    void aStartingNodeSyncsInChunksUnderLoadAndIsNotReadyBefore() {
        registerMany(30_000, 3);
        cluster.start(2);
        Node starting = cluster.node(2);
        for (int i = 0; !starting.ready; i++) {
            assertThat(i).isLessThan(10_000);
            cluster.node(0).register(2L * i, service("s" + 2 * i % 3), List.of(instance(2 * i, 2, KILOBYTE)));
            cluster.advance(1);
        }

        assertThat(IntStream.range(0, 3)
                        .map(i -> starting.list(service("s" + i)).size())
                        .sum())
                .isEqualTo(30_000);
        assertThat(cluster.largestMessageBytes).isLessThan(Partners.MESSAGE_BYTES + 10_000);
        cluster.advance(20);
        assertThat(starting.distro.status().checksum())
                .isEqualTo(cluster.node(0).distro.status().checksum());
    }

    @Test
    void aRepairSendsOnlyTheShardsThatDiffer() {
        registerMany(10_000, 1000);
        script.play("drop n1 n3\ngrpc n1 a1");
        assertThat(cluster.node(2).distro.status().checksum())
                .isNotEqualTo(cluster.node(0).distro.status().checksum());
        long before = cluster.bytesSent;

        script.play("heal\nadvance 1.3s\nexpect all a1");
        assertThat(cluster.bytesSent - before).isLessThan(200_000);
    }

    @Test
    void aHealthyClusterUnderLoadNeedsNoRepair() {
        long before = cluster.node(2).distro.status().repairs();
        for (int i = 0; i < 5000; i++) {
            cluster.node(i % 3).register(i % 50, service("s" + i % 7), List.of(instance(i, 1, Metadata.EMPTY)));
            cluster.advance(1);
        }

        assertThat(cluster.node(2).distro.status().repairs()).isEqualTo(before);
    }

    @Test
    void aNodeThatReachesNoPeerBecomesReadyAlone() {
        script.play("isolate n1\nstart n1\nadvance 1s");
        assertThat(cluster.node(0).ready).isFalse();
        script.play("advance 2s\nexpect n1");
    }

    @Test
    void eachServiceHasOneOwnerAndOnlyALostNodesShareMoves() {
        List<Integer> before = owners();
        assertThat(List.of(0, 1, 2)).allMatch(node -> Collections.frequency(before, node) > 70);

        for (String loss : List.of("drain n1", "kill n1\nadvance 1s")) {
            script.play(loss);
            List<Integer> after = owners();
            assertThat(after).doesNotContain(0);
            assertThat(IntStream.range(0, before.size()))
                    .allMatch(i -> before.get(i) == 0 || before.get(i).equals(after.get(i)));

            script.play("start n1\nadvance 1s");
            assertThat(owners()).isEqualTo(before);
        }
    }

    @Test
    void listTimeRunsOnFromTheFastestClockAfterItsNodeDies() {
        script.play("skew n1 10m\nskew n2 -10m\nadvance 1.3s");
        long seen = cluster.node(0).distro.clusterTimeMs();

        script.play("kill n1\nstart n2\nadvance 5m");
        long elapsed = cluster.node(1).distro.clusterTimeMs() - seen;
        assertThat(elapsed).isBetween(300_050L, 300_060L);
    }

    @Test
    void metadataOverridesTheHeartbeatTimingOnEveryNode() {
        Instance quick = instance(
                'a',
                1,
                Metadata.of(Map.of(
                        "preserved.heart.beat.interval",
                        "1000",
                        "preserved.heart.beat.timeout",
                        "2000",
                        "preserved.ip.delete.timeout",
                        "4000")));
        cluster.node(0).distro.write(Script.ORDERS, quick.endpoint(), quick, () -> {});

        script.play("advance 1.9s\nexpect all a1\nadvance 0.3s\nexpect all a1!\nadvance 2s\nexpect all");
    }

    @Test
    void theMemoryOfDeregistrationsIsBounded() {
        var leases = new Leases(cluster.node(0).registry);
        leases.expectPeers();
        for (int i = 0; i < 200_000; i++) {
            leases.write(
                    leases.find(service("s" + i), instance(1, 1, Metadata.EMPTY).endpoint()),
                    null,
                    Version.NONE.next(1, i),
                    0,
                    0);
        }
        assertThat(remembered(leases)).isBetween(50_000, 100_000);

        for (int tick = 0; tick < 10; tick++) leases.tick(3_700_000);
        assertThat(remembered(leases)).isZero();
    }

    private static int remembered(Leases leases) {
        return IntStream.range(0, Shards.COUNT)
                .map(shard -> leases.inShard(shard).size())
                .sum();
    }

    /** Even ports on connections to the first node, odd ones by heartbeat. */
    private void registerMany(int instances, int services) {
        for (int i = 0; i < instances; i++) {
            Instance instance = instance(i, 1, KILOBYTE);
            if (i % 2 == 0) cluster.node(0).register(i, service("s" + i % services), List.of(instance));
            else cluster.node(1).distro.write(service("s" + i % services), instance.endpoint(), instance, () -> {});
            if (i % 100 == 0) cluster.advance(1);
        }
        cluster.advance(20);
    }

    private List<Integer> owners() {
        return IntStream.range(0, 300)
                .mapToObj(i -> {
                    List<Node> owners = cluster.serving().stream()
                            .filter(node -> node.distro.owns(service("s" + i / 3), "c" + i % 3))
                            .toList();
                    assertThat(owners).hasSize(1);
                    return owners.get(0).index;
                })
                .toList();
    }
}
