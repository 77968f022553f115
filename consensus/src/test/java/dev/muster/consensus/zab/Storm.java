package dev.muster.consensus.zab;

import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.proto.Members;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** One seed's run: writes under random faults, and then the proof that the healed cluster goes on. */
final class Storm {
    private static final long STORM_MS = 12_000;
    private static final long RECOVERY_MS = 15 * SimCluster.TIMEOUT_MS;

    private final SimCluster cluster;
    private final SplittableRandom random;
    private final List<SimNode> nodes;
    /** Each seed leaves some kinds of fault out, so that the others go deeper. */
    private final List<Runnable> faults = new ArrayList<>();

    private boolean raging = true;
    private int serial;
    private Members wanted;

    /** Returns the cluster, for its counts. */
    static SimCluster run(long seed, Planted planted) {
        Storm storm = new Storm(seed, planted);
        storm.rage();
        storm.recover();
        return storm.cluster;
    }

    private Storm(long seed, Planted planted) {
        cluster = new SimCluster(seed, seed % 2 == 0 ? 3 : 5, 2);
        random = cluster.random;
        nodes = cluster.nodes();
        cluster.planted = planted;
        cluster.longestDiskMs = any(List.of(2, 20, 150));
        cluster.longestNetworkMs = any(List.of(1, 10, 60));
        cluster.mishaps = any(List.of(0.0, 0.0, 0.002, 0.03));
        cluster.entriesPerSnapshot = any(List.of(3, 15, 1000));
        double crashesInWrites = any(List.of(0.0, 0.05, 0.25));
        cluster.onWrite = (node, write) -> {
            if (random.nextDouble() < crashesInWrites / (write instanceof Write.Append ? 20 : 1))
                cluster.later(
                        random.nextLong(cluster.diskDelayMs() + 1),
                        () -> crash(random.nextBoolean() ? node : victim()));
        };
        List<Runnable> kinds = List.of(
                () -> crash(victim()),
                () -> nodes.forEach(this::crash),
                () -> cluster.isolate(victim().id),
                this::split,
                this::cutOneWay,
                () -> victim().pausedUntilMs = cluster.nowMs + random.nextInt(2500),
                this::hangDisk,
                () -> cluster.announceDeath(victim().id),
                this::handOver,
                this::wantOtherMembers,
                this::wantOtherMembers,
                this::wantOtherMembers);
        for (Runnable kind : kinds) if (random.nextInt(3) > 0) faults.add(kind);
        faults.addAll(List.of(cluster::heal, cluster::heal));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private SimNode victim() {
        SimNode leader = cluster.leader();
        return leader != null && random.nextBoolean() ? leader : any(nodes);
    }

    private void rage() {
        nodes.forEach(SimNode::start);
        repeat(any(List.of(40, 150, 600)), this::actOnLeaders);
        repeat(any(List.of(300, 1200)), () -> any(faults).run());
        cluster.advance(STORM_MS);
    }

    private void repeat(int longestGapMs, Runnable action) {
        cluster.later(random.nextInt(longestGapMs), () -> {
            if (!raging) return;
            action.run();
            repeat(longestGapMs, action);
        });
    }

    /** Deposed leaders that do not know it yet get their share too. */
    private void actOnLeaders() {
        for (SimNode node : nodes) {
            if (node.pausedUntilMs > cluster.nowMs) continue;
            for (int i = random.nextInt(3); i > 0 && node.leads(); i--)
                cluster.propose(node, "p".repeat(random.nextInt(20) == 0 ? 1500 : 1) + serial++);
            if (node.leads() && wanted != null && !wanted.equals(node.node.members()))
                node.step(() -> node.node.stepToward(wanted));
        }
    }

    private void crash(SimNode node) {
        if (!raging) return;
        if (random.nextBoolean()) cluster.kill(node.id);
        else node.crash();
        cluster.later(random.nextInt(any(List.of(50, 500, 3000))), () -> {
            if (raging) node.start();
        });
    }

    private void split() {
        cluster.heal();
        List<SimNode> side = nodes.stream().filter(node -> random.nextBoolean()).toList();
        SimNode bridge = random.nextBoolean() ? any(nodes) : null;
        for (SimNode one : side)
            for (SimNode other : nodes)
                if (!side.contains(other) && !one.equals(bridge) && !other.equals(bridge))
                    cluster.cut(one.id, other.id);
    }

    private void cutOneWay() {
        SimNode victim = victim();
        boolean deaf = random.nextBoolean();
        for (SimNode other : nodes) {
            if (random.nextInt(4) > 0) cluster.cutOneWay(deaf ? other.id : victim.id, deaf ? victim.id : other.id);
        }
    }

    private void hangDisk() {
        SimNode victim = victim();
        victim.diskHangs = true;
        cluster.later(random.nextInt(3000), () -> victim.diskHangs = false);
    }

    private void handOver() {
        SimNode leader = cluster.leader();
        if (leader != null) leader.later(0, () -> leader.node.handOver(any(nodes).id));
    }

    /** Any one to seven voters, so that steps follow one another closely and leaders remove themselves. */
    private void wantOtherMembers() {
        Members.Builder members = Members.newBuilder();
        for (SimNode node : nodes) {
            int lot = random.nextInt(5);
            if (lot < 3) members.addVoters(node.id);
            else if (lot == 3) members.addLearners(node.id);
        }
        if (members.getVotersCount() > 0) wanted = members.build();
    }

    private void recover() {
        raging = false;
        cluster.heal();
        cluster.mishaps = 0;
        for (SimNode node : nodes) {
            node.diskHangs = false;
            node.start();
        }
        Members members = commitOnAll("healed");
        List<String> voters = new ArrayList<>(members.getVotersList());
        for (int down = (voters.size() - 1) / 2; down > 0; down--) {
            SimNode victim = cluster.leader() != null ? cluster.leader() : cluster.node(any(voters));
            voters.remove(victim.id);
            victim.crash();
        }
        commitOnAll("with a minority down");
    }

    /** Returns the members, once every one that is up has applied a new proposal. */
    private Members commitOnAll(String when) {
        for (long endMs = cluster.nowMs + RECOVERY_MS; cluster.nowMs < endMs; cluster.advance(50)) {
            SimNode leader = cluster.leader();
            String text = when + serial++;
            if (leader == null || !cluster.propose(leader, text)) continue;
            Members members = leader.node.members();
            long before = cluster.invariants.commitIndex();
            BooleanSupplier isCommitted = () -> cluster.invariants.commitIndex() > before
                    && cluster.invariants.texts().contains(text);
            while (cluster.nowMs < endMs && leader.leads() && !isCommitted.getAsBoolean()) cluster.advance(50);
            if (!isCommitted.getAsBoolean()) continue;
            long index = cluster.invariants.commitIndex();
            List<SimNode> up = Quorum.everyone(members).stream()
                    .map(cluster::node)
                    .filter(SimNode::isUp)
                    .toList();
            if (cluster.advanceUntil(
                            endMs - cluster.nowMs, () -> up.stream().allMatch(node -> node.appliedIndex >= index))
                    && cluster.leader() != null) return members;
        }
        throw new Violation("progress: nothing reaches all nodes " + when + ": " + nodes);
    }
}
