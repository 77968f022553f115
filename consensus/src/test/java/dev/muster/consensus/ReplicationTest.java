package dev.muster.consensus;

import static dev.muster.consensus.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.consensus.TestCluster.Node;
import dev.muster.consensus.store.Folders;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReplicationTest extends ClusterTestBase {
    @Test
    void aMinorityRefusesWritesAndWhatOnlyItLoggedIsDropped() throws IOException {
        cluster.startAll(5);
        Node deposed = cluster.leader();
        List<Node> followers = cluster.followers();
        deposed.write("before");
        cluster.awaitJournals("before");
        for (Node major : followers.subList(1, 4)) {
            cluster.cut(major, deposed);
            cluster.cut(major, followers.get(0));
        }
        assertThat(deposed.propose("lost").join()).isNotInstanceOf(Outcome.Applied.class);
        deposed.awaitObstacle("sees 2 of the cluster's 5 voting nodes, and a write needs 3");
        assertThat(deposed.propose("refused").getNow(null)).isInstanceOf(Outcome.Refused.class);
        assertThat(deposed.log().isBehind()).isTrue();
        assertThat(followers.get(0).log().isBehind()).isTrue();
        followers.get(1).write("majority");

        cluster.heal();
        cluster.awaitVoters(5);
        cluster.awaitJournals("before", "majority");
    }

    @Test
    void aReturningLeaderAppliesNothingOfItsOwnWhileItsDiskIsStillDroppingThat() throws IOException {
        cluster.startAll(3);
        Node old = cluster.leader();
        List<Node> others = cluster.followers();
        old.write("before");
        cluster.awaitJournals("before");
        // The followers get an entry of which the leader never learns that it is committed, and it logs one more.
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        others.forEach(node -> node.disk().syncGate = gate);
        var unused = others.get(0).propose("shared");
        eventually().until(() -> gate.getNumberOfDependents() >= 2);
        cluster.isolate(old);
        CompletableFuture<Outcome<Long>> lost = old.propose("lost");
        gate.complete(true);
        assertThat(lost.join()).isNotInstanceOf(Outcome.Applied.class);
        eventually()
                .until(() ->
                        others.stream().anyMatch(node -> node.log().leadership().leading()));
        others.get(0).write("kept");
        cluster.kill(old);

        Node back = cluster.start(old.number(), 1, 2, 3);
        back.disk().syncMs = 100;
        cluster.heal();
        cluster.awaitJournals("before", "shared", "kept");
    }

    @Test
    void aRestartWithoutAQuorumServesAllThatWasApplied() throws IOException {
        cluster.startAll(3);
        cluster.node(2).write("a");
        cluster.node(2).write("b");
        cluster.awaitJournals("a", "b");
        cluster.nodes().forEach(cluster::kill);
        Node lone = cluster.start(2, 1, 2, 3);
        assertThat(lone.journal().texts()).containsExactly("a", "b");
        assertThat(lone.log().isBehind()).isTrue();
        assertThat(lone.log().obstacle()).get().asString().contains("sees 1 of");
    }

    @Test
    void aNodeThatTheLogNoLongerReachesCopiesASnapshotAndCanThenLead() throws IOException {
        cluster.startAll(3);
        Node leader = cluster.leader();
        Node away = cluster.followers().get(0);
        cluster.kill(away);
        for (int i = 0; i < 40; i++) leader.write(i + "x".repeat(100_000));
        Node back = cluster.start(away.number(), 1, 2, 3);
        cluster.awaitVoters(3);
        eventually().until(() -> back.journal().lines().equals(leader.journal().lines()));
        assertThat(back.journal().restored).isTrue();

        eventually().until(() -> back.log().transferLeadership(back.id()).join() instanceof Outcome.Applied);
        leader.write("y".repeat(LogOptions.MAX_COMMAND_BYTES));
        cluster.kill(back);
        Node again = cluster.start(away.number(), 1, 2, 3);
        eventually().until(() -> again.journal().lines().equals(leader.journal().lines()));
    }

    @Test
    void aNodeWithNoRoomForTheSnapshotRefusesWritesUntilItHasSome() throws IOException {
        cluster.startAll(3);
        Node leader = cluster.leader();
        Node full = cluster.followers().get(0);
        cluster.isolate(full);
        eventually().until(() -> leader.log().status().resilience().endsWith("1 of them is down now"));
        for (int i = 0; i < 40; i++) leader.write(i + "x".repeat(20_000));
        full.disk().full = true;
        cluster.heal();
        full.awaitObstacle("is full or failing", "No space left");
        assertThat(full.propose("refused").join()).isInstanceOf(Outcome.Refused.class);

        full.disk().full = false;
        cluster.awaitVoters(3);
        full.write("taken");
    }

    @Test
    void aDeadLeaderIsReplacedWithoutWaitingForTheTimeout() throws IOException {
        cluster.close();
        // With this timeout only the news of the death can explain an election.
        cluster = new TestCluster(home, options().withElectionTimeout(Duration.ofSeconds(60)));
        runAlone(1, "founder");
        cluster.startAll(3);
        cluster.kill(cluster.leader());
        cluster.node(2).write("next");
        cluster.awaitJournals("founder", "next");
    }

    @Test
    void aWriteForEverywhereShowsOnEveryNodeThatDoesNotSayItIsBehind() throws IOException {
        cluster.startAll(3);
        Node cutOff = cluster.followers().get(0);
        List<Node> writers = List.of(cluster.leader(), cluster.followers().get(1));
        for (int i = 1; i <= 300; i++) {
            if (i == 200) cluster.isolate(cutOff);
            Node writer = writers.get(i % 2);
            writer.log()
                    .proposeEverywhere(writer.journal(), ByteString.copyFromUtf8("v" + i))
                    .join()
                    .orThrow();
            for (Node node : cluster.nodes()) {
                if (!node.log().isBehind()) assertThat(node.journal().lines()).hasSize(i);
            }
        }
        assertThat(cutOff.log().isBehind()).isTrue();
        cluster.heal();
        eventually().until(() -> !cutOff.log().isBehind());
        assertThat(cutOff.journal().lines()).hasSize(300);
    }

    @Test
    void writesApplyOnceAndInOrderThroughKillsPartitionsAndTransfers() throws IOException {
        long seed = Long.getLong("seed", 1);
        Random random = new Random(seed);
        cluster.startAll(3);
        Map<String, CompletableFuture<Outcome<Long>>> outcomes = new ConcurrentHashMap<>();
        ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
        AtomicInteger serial = new AtomicInteger();
        var unused = load.scheduleWithFixedDelay(
                () -> {
                    for (Node node : cluster.nodes()) {
                        String text = System.identityHashCode(node) + "/" + serial.incrementAndGet();
                        outcomes.put(text, node.propose(text));
                    }
                },
                0,
                3,
                TimeUnit.MILLISECONDS);
        try {
            for (int fault = 0; fault < Integer.getInteger("faults", 6); fault++) inflict(fault % 6, random);
        } finally {
            load.shutdown();
        }
        eventually().until(load::isTerminated);
        outcomes.values().forEach(CompletableFuture::join);
        cluster.leader().write("0/" + serial.incrementAndGet());
        List<Journal.Line> lines = cluster.leader().journal().lines();
        eventually()
                .until(() -> cluster.nodes().stream()
                        .allMatch(node -> node.journal().lines().equals(lines)));

        Map<String, Integer> lastByOrigin = new HashMap<>();
        Map<String, Long> indexes = new HashMap<>();
        for (Journal.Line line : lines) {
            String[] originAndSerial = line.text().split("/", 2);
            int number = Integer.parseInt(originAndSerial[1]);
            assertThat(number).as("seed %d", seed).isGreaterThan(lastByOrigin.getOrDefault(originAndSerial[0], 0));
            lastByOrigin.put(originAndSerial[0], number);
            indexes.put(line.text(), line.stamp().index());
        }
        outcomes.forEach((text, outcome) -> {
            if (outcome.join() instanceof Outcome.Applied<Long> applied)
                assertThat(indexes.get(text)).isEqualTo(applied.result());
            if (outcome.join() instanceof Outcome.Refused)
                assertThat(indexes.get(text)).isNull();
        });
        assertThat(lines.size()).isGreaterThan(100);
    }

    private void inflict(int fault, Random random) throws IOException {
        Node victim = random.nextInt(3) == 0 ? cluster.followers().get(0) : cluster.leader();
        Node witness = cluster.nodes().stream()
                .filter(node -> !node.equals(victim))
                .findFirst()
                .orElseThrow();
        switch (fault) {
            case 0 -> cluster.kill(victim);
            case 1 -> cluster.isolate(victim);
            case 2 -> cluster.stop(victim);
            case 3 -> victim.disk().failing = true;
            case 4 -> witness.log().transferLeadership(witness.id()).join();
            default -> {
                cluster.kill(victim);
                Folders.delete(cluster.folder(victim.number()));
            }
        }
        int applied = witness.journal().lines().size();
        eventually().until(() -> witness.journal().lines().size() > applied + 100);
        cluster.heal();
        victim.disk().failing = false;
        if (cluster.node(victim.number()) == null) cluster.start(victim.number(), 1, 2, 3);
        cluster.awaitVoters(3);
    }
}
