package dev.muster.etcd.store;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * The keys, their history and their leases at one point in the log. Immutable; a change of one key costs logarithmic time.
 *
 * @param compacted the lowest revision that can be read; -1 before the first compaction
 * @param deleted the keys whose last change is a deletion that the history still has
 */
public record KeySpace(
        long revision,
        long compacted,
        TreePMap<byte[], Version> live,
        TreePMap<byte[], Version> deleted,
        History history,
        TreePMap<Long, Lease> leases,
        long liveBytes) {
    private static final int SHORTCUT_STEPS = 1000;

    public static KeySpace empty() {
        return new KeySpace(
                1, -1, TreePMap.empty(Span.ORDER), TreePMap.empty(Span.ORDER), new History(), TreePMap.empty(), 0);
    }

    /** What counts toward the quota. */
    public long bytes() {
        return keptBytes() + history.bytes();
    }

    /** What no compaction frees. */
    public long keptBytes() {
        return liveBytes + (long) Version.OVERHEAD_BYTES * leases.size();
    }

    /** No change to the span, of that revision or a later one, lies before this position. It saves a watcher the search. */
    public long firstPosition(Span span, long from) {
        long start = history.positionOf(from);
        if (!span.single) return start;
        long first = history.end();
        Version version = latest(span.from);
        for (int steps = 0; version != null && version.position >= start; steps++) {
            if (steps == SHORTCUT_STEPS) return start;
            first = version.position;
            version = history.before(first);
        }
        return first;
    }

    /** Throws unless the revision can be read. Zero or less means the present. */
    public long checkReadable(long asked) {
        if (asked <= 0) return revision;
        if (asked > revision) throw EtcdError.FUTURE_REVISION.exception();
        if (asked < compacted) throw EtcdError.COMPACTED.exception();
        return asked;
    }

    /** What the key of {@code latest} held at a readable revision, or null if it did not exist. */
    @Nullable
    Version asOf(@Nullable Version latest, long readable) {
        Version version = latest;
        while (version != null && version.modified > readable) version = history.before(version.position);
        return Version.exists(version) ? version : null;
    }

    /** The last thing that happened to the key, as far as the history tells. */
    @Nullable
    Version latest(byte[] key) {
        Version version = live.get(key);
        return version != null ? version : deleted.get(key);
    }

    /** Records a change. {@code after} has the history's next position, and {@code before} is the key's {@link #latest}. */
    KeySpace with(Version after, @Nullable Version before) {
        boolean existed = Version.exists(before);
        TreePMap<Long, Lease> attached = leases;
        long oldLease = before == null ? 0 : before.lease;
        if (oldLease != after.lease)
            attached = attach(attach(leases, oldLease, after.key, false), after.lease, after.key, true);
        long freed = before != null && existed ? before.bytes() : 0;
        History recorded = history.plus(after, before);
        return after.isDeletion()
                ? new KeySpace(
                        after.modified,
                        compacted,
                        live.minus(after.key),
                        deleted.plus(after.key, after),
                        recorded,
                        attached,
                        liveBytes - freed)
                : new KeySpace(
                        after.modified,
                        compacted,
                        live.plus(after.key, after),
                        before == null || existed ? deleted : deleted.minus(after.key),
                        recorded,
                        attached,
                        liveBytes - freed + after.bytes());
    }

    /** Adds a key that was written before the history begins. */
    KeySpace withOld(Version version) {
        return new KeySpace(
                revision,
                compacted,
                live.plus(version.key, version),
                deleted,
                history,
                attach(leases, version.lease, version.key, true),
                liveBytes + version.bytes());
    }

    KeySpace without(Iterable<Version> doomed, long newRevision) {
        KeySpace space = this;
        for (Version version : doomed)
            space = space.with(Version.deletion(version.key, newRevision, space.history.end()), version);
        return space;
    }

    KeySpace withLease(long id, long ttlSeconds, long grantIndex) {
        return withLeases(leases.plus(id, new Lease(id, ttlSeconds, grantIndex, TreePSet.empty(Span.ORDER))));
    }

    /** Deletes the lease's keys in one revision. */
    KeySpace withoutLease(Lease lease) {
        return withLeases(leases.minus(lease.id()))
                .without(lease.keys().stream().map(live::get).toList(), revision + 1);
    }

    KeySpace at(long newRevision, long newCompacted) {
        return new KeySpace(newRevision, newCompacted, live, deleted, history, leases, liveBytes);
    }

    /** The changes of that very revision stay, so that a watch from it misses none. */
    KeySpace compact(long lowest) {
        if (lowest <= compacted) throw EtcdError.COMPACTED.exception();
        if (lowest > revision) throw EtcdError.FUTURE_REVISION.exception();
        long kept = history.positionOf(lowest);
        TreePMap<byte[], Version> marks = deleted;
        for (long position = history.start(); position < kept; position++) {
            Version dropped = history.after(position);
            if (dropped.isDeletion() && dropped.equals(marks.get(dropped.key))) marks = marks.minus(dropped.key);
        }
        return new KeySpace(revision, lowest, live, marks, history.from(kept), leases, liveBytes);
    }

    /** Drops the oldest history until the rest takes no more than that, or is of the present revision alone. */
    KeySpace compactTo(long historyBytes) {
        long excess = history.bytes() - historyBytes;
        long position = history.start();
        while (excess > 0 && position < history.end()) excess -= history.bytesAt(position++);
        if (position == history.start()) return this;
        long lowest = Math.min(revision, history.after(position - 1).modified + 1);
        return lowest > compacted ? compact(lowest) : this;
    }

    private KeySpace withLeases(TreePMap<Long, Lease> changed) {
        return new KeySpace(revision, compacted, live, deleted, history, changed, liveBytes);
    }

    /** An old version may name a lease that is gone. */
    private static TreePMap<Long, Lease> attach(TreePMap<Long, Lease> leases, long id, byte[] key, boolean attached) {
        Lease lease = id == 0 ? null : leases.get(id);
        return lease == null
                ? leases
                : leases.plus(
                        id,
                        lease.withKeys(
                                attached ? lease.keys().plus(key) : lease.keys().minus(key)));
    }
}
