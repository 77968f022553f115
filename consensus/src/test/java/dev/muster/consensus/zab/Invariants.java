package dev.muster.consensus.zab;

import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;

/** What ZAB promises, checked against all that any node has done so far. */
final class Invariants {
    /** The last commit: its entry, and the epoch and voters under which it was made. */
    private record Commit(long index, long entryEpoch, long epoch, List<String> voters) {}

    private final SimCluster cluster;
    private final NavigableMap<Long, String> leaders = new TreeMap<>();
    private final Map<Long, Queue<ByteString>> proposals = new HashMap<>();
    /** For each epoch, the last entry that its leader committed. */
    private final NavigableMap<Long, Entry> lastCommits = new TreeMap<>();

    private final List<Entry> committed = new ArrayList<>();
    private long base;
    private Commit latest;

    Invariants(SimCluster cluster) {
        this.cluster = cluster;
    }

    /** The story begins after that many entries. */
    void beginAfter(long index) {
        base = index;
    }

    long commitIndex() {
        return base + committed.size();
    }

    private Entry entry(long index) {
        return committed.get((int) (index - base - 1));
    }

    List<String> texts() {
        return committed.stream()
                .filter(entry -> entry.kind() == Entry.Kind.BATCH)
                .map(entry -> entry.data().toStringUtf8())
                .toList();
    }

    void proposed(long epoch, ByteString data) {
        proposals.computeIfAbsent(epoch, unused -> new ArrayDeque<>()).add(data);
    }

    void check(SimNode node) {
        ZabNode zab = node.node;
        // A leader that hands over commits and resigns in one step.
        if (!node.leads() && zab.commitIndex() <= commitIndex()) return;
        long epoch = zab.epoch();
        String before = leaders.putIfAbsent(epoch, node.id);
        Violation.unless(before == null || before.equals(node.id), "agreement: two leaders of one epoch");
        if (before == null) cluster.count("epoch");
        if (epoch < leaders.lastKey()) checkReadsOfDeposed(node);
        Map.Entry<Long, Entry> earlier = lastCommits.lowerEntry(epoch);
        Violation.unless(
                earlier == null || zab.commitIndex() >= earlier.getValue().index(),
                "durability: a leader lacks what an earlier one committed");
        if (zab.commitIndex() > commitIndex()) committedBy(node);
    }

    /** A read is confirmed by a majority that has promised no later epoch. */
    private void checkReadsOfDeposed(SimNode leader) {
        List<String> voters = leader.node.members().getVotersList();
        long unaware = voters.stream()
                .filter(id -> cluster.node(id).disk.state.getTerm() <= leader.node.epoch())
                .count();
        Violation.unless(2 * unaware <= voters.size(), "agreement: a deposed leader could confirm a read");
    }

    private void committedBy(SimNode leader) {
        ZabNode zab = leader.node;
        while (commitIndex() < zab.commitIndex()) {
            List<Entry> atHand = zab.committedFrom(commitIndex() + 1).atHand();
            commit(atHand.isEmpty() ? leader.disk.read(commitIndex() + 1) : atHand.get(0));
        }
        Entry last = entry(commitIndex());
        lastCommits.put(zab.epoch(), last);
        latest =
                new Commit(last.index(), last.term(), zab.epoch(), zab.members().getVotersList());
        checkMajorityHoldsLatest();
    }

    /** An entry that a sole voter takes for committed as it starts. */
    void recovered(Entry entry) {
        if (entry.index() > commitIndex()) commit(entry);
        applied(entry.index(), entry);
    }

    private void commit(Entry entry) {
        Violation.unless(entry != null, "durability: a committed entry is nowhere on its leader");
        Violation.unless(
                entry.index() == commitIndex() + 1
                        && (committed.isEmpty()
                                || entry.term() >= entry(commitIndex()).term()),
                "order: zxids do not rise");
        Violation.unless(
                entry.kind() == Entry.Kind.MEMBERS
                        || entry.data().equals(proposals.get(entry.term()).poll()),
                "order: not the next that its leader proposed");
        if (entry.kind() == Entry.Kind.MEMBERS) cluster.count("members");
        committed.add(entry);
    }

    void applied(long index, Entry entry) {
        Violation.unless(entry(index).equals(entry), "agreement: two entries are applied at one index");
    }

    void loaded(SnapshotHeader snapshot) {
        Violation.unless(
                entry(snapshot.getIndex()).term() == snapshot.getTerm(), "agreement: a snapshot of another history");
        for (long index = snapshot.getIndex(); index > base; index--) {
            if (entry(index).kind() != Entry.Kind.MEMBERS) continue;
            Violation.unless(
                    entry(index).members().equals(snapshot.getMembers()), "agreement: a snapshot with other members");
            return;
        }
    }

    void checkDisk(SimDisk disk) {
        Map.Entry<Long, Entry> earlier = lastCommits.lowerEntry(disk.state.getCurrentEpoch());
        Violation.unless(
                earlier == null
                        || disk.holds(
                                earlier.getValue().index(), earlier.getValue().term()),
                "durability: a disk shows an epoch without what was committed before it");
        checkMajorityHoldsLatest();
    }

    /** Whoever wins the next election, it has met one of these. */
    private void checkMajorityHoldsLatest() {
        if (latest == null) return;
        int holders = 0;
        for (String voter : latest.voters()) {
            SimDisk disk = cluster.node(voter).disk;
            if (disk.holds(latest.index(), latest.entryEpoch()) && disk.state.getCurrentEpoch() >= latest.epoch())
                holders++;
        }
        Violation.unless(2 * holders > latest.voters().size(), "durability: no majority has synced a committed entry");
    }
}
