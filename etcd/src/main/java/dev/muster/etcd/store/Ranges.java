package dev.muster.etcd.store;

import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.grpc.StatusException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Answers range requests. A page in key order costs its own size, however many keys follow it. */
public final class Ranges {
    private static final int QUICK_KEYS = 512;

    private Ranges() {}

    /** The header is left to the caller. Throws {@link StatusException} for a revision that cannot be read. */
    public static RangeResponse.Builder read(KeySpace space, RangeRequest request) {
        long revision = space.checkReadable(request.getRevision());
        Span span = new Span(request.getKey(), request.getRangeEnd());
        RangeResponse.Builder response = RangeResponse.newBuilder();
        if (span.single) {
            Version version = space.asOf(space.latest(span.from), revision);
            if (version == null) return response;
            if (!request.getCountOnly() && passes(version, request))
                response.addKvs(version.toKeyValue(!request.getKeysOnly()));
            return response.setCount(1);
        }
        TreePMap<byte[], Version> live = span.of(space.live());
        TreePMap<byte[], Version> deleted =
                revision == space.revision() ? TreePMap.empty(Span.ORDER) : span.of(space.deleted());
        response.setCount(count(space, span, revision, live, deleted));
        if (request.getCountOnly()) return response;
        long limit = request.getLimit() > 0 ? request.getLimit() : Long.MAX_VALUE;
        boolean descending = request.getSortOrder() == RangeRequest.SortOrder.DESCEND;
        Comparator<Version> order = order(request.getSortTarget());
        List<Version> found = new ArrayList<>();
        Merge keys = descending && order == null
                ? new Merge(live.descendingMap(), deleted.descendingMap(), -1)
                : new Merge(live, deleted, 1);
        for (Version latest = keys.next();
                latest != null && (order != null || found.size() <= limit);
                latest = keys.next()) {
            Version version = space.asOf(latest, revision);
            if (version != null && passes(version, request)) found.add(version);
        }
        if (order != null) found.sort(descending ? order.reversed() : order);
        for (int i = 0; i < Math.min(limit, found.size()); i++)
            response.addKvs(found.get(i).toKeyValue(!request.getKeysOnly()));
        return response.setMore(found.size() > limit);
    }

    /** Whether {@link #read} has so little to look at that an event loop may call it. */
    public static boolean isQuick(KeySpace space, RangeRequest request) {
        if (request.getRevision() > 0 && request.getRevision() != space.revision()) return false;
        if (request.getRangeEnd().isEmpty() || request.getCountOnly()) return true;
        long filters = request.getMinModRevision()
                | request.getMaxModRevision()
                | request.getMinCreateRevision()
                | request.getMaxCreateRevision();
        boolean page = filters == 0 && request.getSortTarget() == RangeRequest.SortTarget.KEY && request.getLimit() > 0;
        return (page && request.getLimit() <= QUICK_KEYS)
                || new Span(request.getKey(), request.getRangeEnd())
                                .of(space.live())
                                .size()
                        <= QUICK_KEYS;
    }

    /** A checksum of all keys as they were at a readable revision. It is the same on every node. */
    public static int hash(KeySpace space, long revision) {
        CRC32C checksum = new CRC32C();
        Merge keys = new Merge(space.live(), space.deleted(), 1);
        for (Version latest = keys.next(); latest != null; latest = keys.next()) {
            Version version = space.asOf(latest, revision);
            if (version != null) checksum.update(version.toKeyValue(true).toByteArray());
        }
        return (int) checksum.getValue();
    }

    /** For the past it walks whichever is shorter: the keys, or the changes since. */
    private static long count(
            KeySpace space,
            Span span,
            long revision,
            TreePMap<byte[], Version> live,
            TreePMap<byte[], Version> deleted) {
        if (revision == space.revision()) return live.size();
        History history = space.history();
        long since = history.positionOf(revision + 1);
        if (history.end() - since > (long) live.size() + deleted.size()) {
            return Stream.concat(live.values().stream(), deleted.values().stream())
                    .filter(latest -> space.asOf(latest, revision) != null)
                    .count();
        }
        long count = live.size();
        for (long position = since; position < history.end(); position++) {
            Version after = history.after(position);
            boolean existed = Version.exists(history.before(position));
            if (existed == after.isDeletion() && span.contains(after)) count += existed ? 1 : -1;
        }
        return count;
    }

    private static boolean passes(Version version, RangeRequest request) {
        return within(version.modified, request.getMinModRevision(), request.getMaxModRevision())
                && within(version.created, request.getMinCreateRevision(), request.getMaxCreateRevision());
    }

    private static boolean within(long revision, long min, long max) {
        return revision >= min && (max == 0 || revision <= max);
    }

    /** Null for the order of keys, which needs no sorting. */
    private static @Nullable Comparator<Version> order(RangeRequest.SortTarget target) {
        return switch (target) {
            case VERSION -> Comparator.comparingLong(version -> version.number);
            case CREATE -> Comparator.comparingLong(version -> version.created);
            case MOD -> Comparator.comparingLong(version -> version.modified);
            case VALUE -> Comparator.comparing(version -> version.value, Span.ORDER);
            case KEY, UNRECOGNIZED -> null;
        };
    }

    /** Walks two maps that share no key as one. */
    private static final class Merge {
        private final Iterator<Version> one;
        private final Iterator<Version> other;
        private final int direction;
        private @Nullable Version nextOfOne;
        private @Nullable Version nextOfOther;

        Merge(Map<byte[], Version> one, Map<byte[], Version> other, int direction) {
            this.one = one.values().iterator();
            this.other = other.values().iterator();
            this.direction = direction;
            nextOfOne = take(this.one);
            nextOfOther = take(this.other);
        }

        @Nullable
        Version next() {
            Version next = nextOfOne;
            if (next != null
                    && (nextOfOther == null || direction * Span.ORDER.compare(next.key, nextOfOther.key) < 0)) {
                nextOfOne = take(one);
            } else {
                next = nextOfOther;
                nextOfOther = take(other);
            }
            return next;
        }

        private static @Nullable Version take(Iterator<Version> versions) {
            return versions.hasNext() ? versions.next() : null;
        }
    }
}
