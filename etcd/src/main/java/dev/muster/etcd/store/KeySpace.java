package dev.muster.etcd.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The keys, their history and their leases at one point in the log. Immutable; a change of one key costs logarithmic time.
 *
 * @param compacted the lowest revision that can be read; -1 before the first compaction
 * @param deleted the keys whose last change is a deletion that the history still has
 */
public record KeySpace(
        long revision,
        long compacted,
        Keys live,
        Keys deleted,
        History history,
        TreePMap<Long, Lease> leases,
        long liveBytes) {
    private static final int SHORTCUT_STEPS = 1000;

    public static KeySpace empty() {
        return new KeySpace(1, -1, Keys.NONE, Keys.NONE, new History(), TreePMap.empty(), 0);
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

    /** Records a put. {@code after} has the history's next position, and {@code before} is the key's {@link #latest}. */
    KeySpace with(Version after, @Nullable Version before) {
        List<Version> written = List.of(after);
        TreePMap<Long, Lease> others =
                before == null || before.lease == after.lease ? leases : attach(leases, before.lease, written, false);
        long freed = before == null || before.isDeletion() ? 0 : before.bytes();
        return new KeySpace(
                after.modified,
                compacted,
                live.with(written),
                before != null && before.isDeletion() ? deleted.without(written) : deleted,
                history.plus(after, before),
                attach(others, after.lease, written, true),
                liveBytes - freed + after.bytes());
    }

    /** Adds keys that it does not have, given in their order, and records nothing in the history. */
    KeySpace withOld(List<Version> sorted) {
        return new KeySpace(
                revision,
                compacted,
                live.with(sorted),
                deleted,
                history,
                attachEach(sorted, true),
                liveBytes + bytesOf(sorted));
    }

    /** Records the deletion of live keys, which are given in their order. */
    KeySpace without(List<Version> sorted, long newRevision) {
        if (sorted.isEmpty()) return this;
        List<Version> marks = new ArrayList<>(sorted.size());
        History recorded = history;
        for (Version doomed : sorted) {
            Version mark = Version.deletion(doomed.key, newRevision, recorded.end());
            marks.add(mark);
            recorded = recorded.plus(mark, doomed);
        }
        return new KeySpace(
                newRevision,
                compacted,
                live.without(marks),
                deleted.with(marks),
                recorded,
                attachEach(sorted, false),
                liveBytes - bytesOf(sorted));
    }

    KeySpace withLease(long id, long ttlSeconds, long grantIndex) {
        return withLeases(leases.plus(id, new Lease(id, ttlSeconds, grantIndex, Keys.NONE)));
    }

    /** Deletes the lease's keys in one revision. */
    KeySpace withoutLease(Lease lease) {
        return withLeases(leases.minus(lease.id())).without(lease.keys().all(), revision + 1);
    }

    KeySpace at(long newRevision, long newCompacted) {
        return new KeySpace(newRevision, newCompacted, live, deleted, history, leases, liveBytes);
    }

    /** The changes of that very revision stay, so that a watch from it misses none. */
    KeySpace compact(long lowest) {
        if (lowest <= compacted) throw EtcdError.COMPACTED.exception();
        if (lowest > revision) throw EtcdError.FUTURE_REVISION.exception();
        long kept = history.positionOf(lowest);
        List<Version> marks = new ArrayList<>();
        for (long position = history.start(); position < kept; position++) {
            Version dropped = history.after(position);
            if (dropped.isDeletion() && dropped.equals(deleted.get(dropped.key))) marks.add(dropped);
        }
        marks.sort(Version.BY_KEY);
        return new KeySpace(revision, lowest, live, deleted.without(marks), history.from(kept), leases, liveBytes);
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

    private static long bytesOf(List<Version> versions) {
        long bytes = 0;
        for (Version version : versions) bytes += version.bytes();
        return bytes;
    }

    private TreePMap<Long, Lease> attachEach(List<Version> sorted, boolean attached) {
        Map<Long, List<Version>> byLease = new HashMap<>();
        for (Version version : sorted) {
            if (version.lease != 0)
                byLease.computeIfAbsent(version.lease, first -> new ArrayList<>(1))
                        .add(version);
        }
        TreePMap<Long, Lease> changed = leases;
        for (var group : byLease.entrySet()) changed = attach(changed, group.getKey(), group.getValue(), attached);
        return changed;
    }

    /** A lease that is being revoked is gone before its keys are. */
    private static TreePMap<Long, Lease> attach(
            TreePMap<Long, Lease> leases, long id, List<Version> sorted, boolean attached) {
        Lease lease = id == 0 ? null : leases.get(id);
        return lease == null
                ? leases
                : leases.plus(
                        id,
                        lease.withKeys(
                                attached
                                        ? lease.keys().with(sorted)
                                        : lease.keys().without(sorted)));
    }
}
