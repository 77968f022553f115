package dev.muster.consensus.zab;

import static java.util.Objects.requireNonNull;

import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Recency;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A node's log as it will be once its writes are durable. An entry's zxid is its epoch and its index, so the counter
 * does not begin again in each epoch and never runs out. The latest entries are at hand; the others are on disk.
 */
final class History {
    private final Writes writes;
    private final Limits limits;
    private final NavigableMap<Long, Long> epochsByFirstIndex = new TreeMap<>();
    private final NavigableMap<Long, Members> membersByIndex = new TreeMap<>();
    private final NavigableMap<Long, Entry> recent = new TreeMap<>();
    private long recentBytes;
    /** The log holds all entries after this one, and its epoch is known. */
    private long floor;

    private long snapshotIndex;
    private long committed;
    private long durable;
    private long last;

    History(Stored stored, Writes writes, Limits limits) {
        this.writes = writes;
        this.limits = limits;
        restartFrom(stored.snapshot());
        floor = Math.min(stored.firstIndex(), snapshotIndex);
        committed = Math.max(committed, stored.commitIndex());
        last = stored.lastIndex();
        durable = last;
        epochsByFirstIndex.putAll(stored.epochsByFirstIndex());
        for (Entry entry : stored.membersEntries()) membersByIndex.put(entry.index(), entry.members());
    }

    /** The snapshot is durable, and has taken the place of the log. */
    void restartFrom(SnapshotHeader snapshot) {
        snapshotIndex = snapshot.getIndex();
        floor = snapshotIndex;
        committed = snapshotIndex;
        durable = snapshotIndex;
        last = snapshotIndex;
        forgetAfter(-1);
        epochsByFirstIndex.put(snapshotIndex, snapshot.getTerm());
        membersByIndex.put(snapshotIndex, snapshot.getMembers());
    }

    long last() {
        return last;
    }

    long durable() {
        return durable;
    }

    long committed() {
        return committed;
    }

    long snapshotIndex() {
        return snapshotIndex;
    }

    long epochAt(long index) {
        return requireNonNull(epochsByFirstIndex.floorEntry(index)).getValue();
    }

    /** Members count from the moment they are logged. */
    Members members() {
        return membersAt(last);
    }

    Members membersAt(long index) {
        return requireNonNull(membersByIndex.floorEntry(index)).getValue();
    }

    boolean membersAreCommitted() {
        return membersByIndex.lastKey() <= committed;
    }

    /** Those before the latest change, as long as that may be uncommitted. Every earlier change is committed, even if this node has not heard so. */
    Members formerMembers() {
        return membersAreCommitted() ? members() : membersAt(membersByIndex.lastKey() - 1);
    }

    /** Whether so much waits for the disk that no more should be added. */
    boolean isFull() {
        return recentBytes > limits.unsyncedBytes();
    }

    /** A packet's worth of entries, or none if the first is only on disk. */
    List<Entry> recent(long firstIndex, long lastIndex) {
        return limits.packet(firstIndex, lastIndex, recent::get);
    }

    /**
     * The last entry that another history shares with this one, a leader's, or -1 if the log no longer reaches it. The
     * other's last zxid tells: an epoch has entries only once all before them are committed, so only those of its last
     * epoch can be missing here.
     */
    long sharedWith(Recency other) {
        long end = last;
        for (Map.Entry<Long, Long> epoch : epochsByFirstIndex.descendingMap().entrySet()) {
            if (epoch.getValue() <= other.getLastEpoch()) {
                long shared = Math.min(end, other.getLastIndex());
                return shared < floor ? -1 : shared;
            }
            end = epoch.getKey() - 1;
        }
        return -1;
    }

    void append(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry.index() != last + 1 || entry.term() < epochAt(last))
                throw new IllegalStateException("entry " + entry.index() + " cannot come after entry " + last);
            if (entry.term() != epochAt(last)) epochsByFirstIndex.put(entry.index(), entry.term());
            if (entry.kind() == Entry.Kind.MEMBERS) membersByIndex.put(entry.index(), entry.members());
            recent.put(++last, entry);
            recentBytes += Limits.bytes(entry);
        }
        long appended = last;
        writes.begin(new Write.Append(entries));
        writes.then(() -> {
            durable = appended;
            while (recentBytes > limits.cacheBytes() && recent.firstKey() <= durable)
                recentBytes -=
                        Limits.bytes(requireNonNull(recent.pollFirstEntry()).getValue());
        });
    }

    /** No append may be under way. */
    void truncateAfter(long lastKept) {
        if (lastKept < committed || durable != last)
            throw new IllegalStateException("cannot drop the entries after " + lastKept + ": " + committed
                    + " is committed and " + durable + " durable");
        if (lastKept >= last) return;
        forgetAfter(lastKept);
        last = lastKept;
        durable = lastKept;
        writes.begin(new Write.Truncate(lastKept));
    }

    private void forgetAfter(long index) {
        epochsByFirstIndex.tailMap(index, false).clear();
        membersByIndex.tailMap(index, false).clear();
        Collection<Entry> dropped = recent.tailMap(index, false).values();
        recentBytes -= Limits.bytes(dropped);
        dropped.clear();
    }

    void commit(long index) {
        committed = Math.max(committed, Math.min(index, last));
    }

    /** Keeps the log since the snapshot before, so that a node that is slightly behind need not copy this one. */
    void snapshotSaved(long index) {
        if (index <= snapshotIndex) return;
        if (snapshotIndex > floor) {
            floor = snapshotIndex;
            epochsByFirstIndex
                    .headMap(requireNonNull(epochsByFirstIndex.floorKey(floor)))
                    .clear();
            membersByIndex
                    .headMap(requireNonNull(membersByIndex.floorKey(floor)))
                    .clear();
            writes.begin(new Write.Trim(floor + 1));
        }
        snapshotIndex = index;
    }
}
