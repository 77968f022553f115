package dev.muster.acceptance.history;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

    private enum Fault {
        KILL_LEADER,
        KILL_ALL,
        PAUSE_LEADER,
        PAUSE_FOLLOWER,
        CUT_OFF_LEADER,
        CUT_LEADER_FROM_ONE_FOLLOWER,
        RESTART_CUT_OFF_FOLLOWER,
        KILL_LEADER_AS_CUT_OFF_FOLLOWER_RETURNS
    }

    private final Cluster cluster;
    private final Random random;
    private final LongSupplier acknowledgedWrites;
    private final Consumer<String> diary;

    public Nemesis(Cluster cluster, long seed, LongSupplier acknowledgedWrites, Consumer<String> diary) {
        this.cluster = cluster;
        this.random = new Random(seed);
        this.acknowledgedWrites = acknowledgedWrites;
        this.diary = diary;
    }

    /** Causes every kind of fault once, and leaves the cluster whole. */
    public void round() throws IOException, InterruptedException {
        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        Collections.shuffle(faults, random);
        for (Fault fault : faults) {
            awaitWrites();
            Node leader = cluster.leader();
            List<Node> followers = cluster.except(leader);
            Node follower = followers.get(random.nextInt(followers.size()));
            diary.accept("%s, with leader %s and follower %s".formatted(fault, leader, follower));
            cause(fault, leader, follower);
            diary.accept("mending");
            cluster.heal();
            startTheDead();
            cluster.awaitWhole();
        }
        awaitWrites();
    }

    private void cause(Fault fault, Node leader, Node follower) throws IOException, InterruptedException {
        switch (fault) {
            case KILL_LEADER -> {
                leader.kill();
                awaitWrites();
            }
            case KILL_ALL -> cluster.nodes().forEach(Node::kill);
            case PAUSE_LEADER -> pause(leader);
            case PAUSE_FOLLOWER -> pause(follower);
            case CUT_OFF_LEADER -> {
                cluster.partition(leader);
                Thread.sleep(UNTIL_A_MINORITY_REFUSES_MS);
                hold();
            }
            case CUT_LEADER_FROM_ONE_FOLLOWER -> {
                cluster.cut(List.of(leader), List.of(follower));
                hold();
            }
            case RESTART_CUT_OFF_FOLLOWER -> {
                cluster.partition(follower);
                follower.kill();
                follower.start();
                awaitWrites();
            }
            case KILL_LEADER_AS_CUT_OFF_FOLLOWER_RETURNS -> {
                cluster.partition(follower);
                hold();
                leader.kill();
                cluster.heal();
                awaitWrites();
            }
        }
    }

    private void pause(Node node) throws IOException, InterruptedException {
        node.pause();
        hold();
        node.resume();
    }

    private void hold() throws InterruptedException {
        Thread.sleep(500 + random.nextInt(2500));
        awaitWrites();
    }

    private void awaitWrites() {
        long target = acknowledgedWrites.getAsLong() + WRITES_PER_PHASE;
        eventually(() -> assertThat(acknowledgedWrites.getAsLong())
                .as("acknowledged writes")
                .isGreaterThanOrEqualTo(target));
    }

    private void startTheDead() throws IOException {
        for (Node node : cluster.nodes()) {
            if (!node.isRunning()) node.launch();
        }
        cluster.nodes().forEach(Node::awaitReady);
    }
}
