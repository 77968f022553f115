package dev.muster.acceptance.history;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Harms a cluster while clients use it. It moves on only when writes have been acknowledged, during each fault that
 * leaves a majority and again after it, so a slow machine makes a drill longer and not emptier. The seed fixes the
 * order of the faults and their shortest lengths. One thread.
 */
public final class Nemesis {
    private static final int WRITES_PER_PHASE = 40;
    private static final int UNTIL_A_MINORITY_REFUSES_MS = 3000;

    /** The exit status after SIGKILL. */
    public static final int KILLED = 128 + 9;

    /** Those that need nothing but a cluster. */
    public static final List<Fault> BASIC = List.of(
            new Fault("KILL_LEADER", (nemesis, leader, follower) -> {
                leader.kill();
                nemesis.awaitWrites();
            }),
            new Fault(
                    "KILL_ALL",
                    (nemesis, leader, follower) -> nemesis.cluster.nodes().forEach(Node::kill)),
            new Fault("PAUSE_LEADER", (nemesis, leader, follower) -> nemesis.pause(leader)),
            new Fault("PAUSE_FOLLOWER", (nemesis, leader, follower) -> nemesis.pause(follower)),
            new Fault("CUT_OFF_LEADER", (nemesis, leader, follower) -> {
                nemesis.cluster.partition(leader);
                nemesis.holdUntilNoticed();
            }),
            new Fault("CUT_LEADER_FROM_ONE_FOLLOWER", (nemesis, leader, follower) -> {
                nemesis.cluster.cut(List.of(leader), List.of(follower));
                nemesis.hold();
            }),
            new Fault("RESTART_CUT_OFF_FOLLOWER", (nemesis, leader, follower) -> {
                nemesis.cluster.partition(follower);
                follower.kill();
                follower.start();
                nemesis.awaitWrites();
            }),
            new Fault("KILL_LEADER_AS_CUT_OFF_FOLLOWER_RETURNS", (nemesis, leader, follower) -> {
                nemesis.cluster.partition(follower);
                nemesis.hold();
                leader.kill();
                nemesis.cluster.heal();
                nemesis.awaitWrites();
            }));

    private final Cluster cluster;
    private final Random random;
    private final Map<String, LongSupplier> acknowledgedWrites;
    private final Consumer<String> diary;

    /** Each of the named counts must rise. */
    public Nemesis(Cluster cluster, long seed, Map<String, LongSupplier> acknowledgedWrites, Consumer<String> diary) {
        this.cluster = cluster;
        this.random = new Random(seed);
        this.acknowledgedWrites = acknowledgedWrites;
        this.diary = diary;
    }

    /** Causes every basic fault once. */
    public void round() throws IOException, InterruptedException {
        List<Fault> faults = new ArrayList<>(BASIC);
        Collections.shuffle(faults, random);
        cause(faults);
    }

    /** One after the other. It leaves the cluster whole. */
    public void cause(List<Fault> faults) throws IOException, InterruptedException {
        for (Fault fault : faults) {
            awaitWrites();
            cause(fault);
            mend();
        }
        awaitWrites();
    }

    /** A fault may call this to have another on top of it, as long as all nodes still agree on a leader. */
    public void cause(Fault fault) throws IOException, InterruptedException {
        Node leader = cluster.leader();
        Node follower = any(cluster.except(leader));
        note("%s, with leader %s and follower %s".formatted(fault.name(), leader, follower));
        fault.harm().cause(this, leader, follower);
    }

    /** Heals all cuts, starts the dead and waits until the cluster is whole. A node that crashed fails the test. */
    public void mend() throws IOException {
        note("mending");
        for (Node node : cluster.nodes()) {
            if (!node.isRunning()) node.program().awaitExit(KILLED);
        }
        cluster.heal();
        cluster.start();
    }

    public <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** One of the two, which it notes. */
    public Node victim(Node leader, Node follower) {
        Node victim = any(List.of(leader, follower));
        note("it strikes the " + (victim.equals(leader) ? "leader" : "follower"));
        return victim;
    }

    public void note(String event) {
        diary.accept(event);
    }

    /** Sleeps for a time that the seed chooses. */
    public void linger() throws InterruptedException {
        Thread.sleep(500 + random.nextInt(2500));
    }

    public void hold() throws InterruptedException {
        linger();
        awaitWrites();
    }

    /** For longer than the nodes take to give up on a silent peer. */
    public void holdUntilNoticed() throws InterruptedException {
        Thread.sleep(UNTIL_A_MINORITY_REFUSES_MS);
        hold();
    }

    public void awaitWrites() {
        Map<String, Long> before = new HashMap<>();
        acknowledgedWrites.forEach((name, count) -> before.put(name, count.getAsLong()));
        eventually(() -> acknowledgedWrites.forEach(
                (name, count) -> assertThat(count.getAsLong() - before.getOrDefault(name, 0L))
                        .as("further writes acknowledged to %s", name)
                        .isGreaterThanOrEqualTo(WRITES_PER_PHASE)));
    }

    private void pause(Node node) throws IOException, InterruptedException {
        node.pause();
        hold();
        node.resume();
    }
}
