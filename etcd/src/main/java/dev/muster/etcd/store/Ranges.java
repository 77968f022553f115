package dev.muster.etcd.store;

import com.google.protobuf.Message;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.grpc.StatusException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Answers range requests. A page in key order costs its own size, however many keys follow it. */
public final class Ranges {
    private static final int QUICK_KEYS = 512;
    private static final int PART_BYTES = 256 * 1024;

    private Ranges() {}

    /** The header is left to the caller. Throws {@link StatusException} for a revision that cannot be read. */
    public static RangeResponse.Builder read(KeySpace space, RangeRequest request) {
        RangeResponse.Builder response = RangeResponse.newBuilder();
        return add(find(space, request, response), request, response);
    }

    /**
     * The same answer as messages that merge into it, each built whenever it is asked for. A whole one would have the collector
     * copy several objects for each key, while every thread of the node stands still.
     */
    public static List<Supplier<Message>> readInParts(KeySpace space, RangeRequest request, ResponseHeader header) {
        RangeResponse.Builder totals = RangeResponse.newBuilder().setHeader(header);
        List<Version> found = find(space, request, totals);
        List<Supplier<Message>> parts = new ArrayList<>();
        int end = 0;
        do {
            int start = end;
            for (long bytes = 0; end < found.size() && bytes < PART_BYTES; end++) {
                Version version = found.get(end);
                bytes += version.bytes() - (request.getKeysOnly() ? version.value.length : 0);
            }
            List<Version> part = found.subList(start, end);
            RangeResponse rest = start == 0 ? totals.build() : RangeResponse.getDefaultInstance();
            parts.add(() -> add(part, request, rest.toBuilder()).build());
        } while (end < found.size());
        return parts;
    }

    private static RangeResponse.Builder add(
            List<Version> versions, RangeRequest request, RangeResponse.Builder response) {
        for (Version version : versions) response.addKvs(version.toKeyValue(!request.getKeysOnly()));
        return response;
    }

    /** Returns what to list, and sets the count and whether there is more. */
    private static List<Version> find(KeySpace space, RangeRequest request, RangeResponse.Builder totals) {
        long revision = space.checkReadable(request.getRevision());
        Span span = new Span(request.getKey(), request.getRangeEnd());
        if (span.single) {
            Version version = space.asOf(space.latest(span.from), revision);
            if (version == null) return List.of();
            totals.setCount(1);
            return !request.getCountOnly() && passes(version, request) ? List.of(version) : List.of();
        }
        List<Version> live = space.live().in(span);
        List<Version> deleted =
                revision == space.revision() ? List.of() : space.deleted().in(span);
        totals.setCount(count(space, span, revision, live, deleted));
        if (request.getCountOnly()) return List.of();

        long limit = request.getLimit() > 0 ? request.getLimit() : Long.MAX_VALUE;
        boolean descending = request.getSortOrder() == RangeRequest.SortOrder.DESCEND;
        Comparator<Version> order = order(request.getSortTarget());
        List<Version> found = new ArrayList<>();
        Merge keys = new Merge(live, deleted, descending && order == null);
        for (Version latest = keys.next();
                latest != null && (order != null || found.size() <= limit);
                latest = keys.next()) {
            Version version = space.asOf(latest, revision);
            if (version != null && passes(version, request)) found.add(version);
        }
        if (order != null) found.sort(descending ? order.reversed() : order);
        totals.setMore(found.size() > limit);
        return found.size() > limit ? found.subList(0, (int) limit) : found;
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
                || space.live()
                                .in(new Span(request.getKey(), request.getRangeEnd()))
                                .size()
                        <= QUICK_KEYS;
    }

    /** A checksum of all keys as they were at a readable revision. It is the same on every node. */
    public static int hash(KeySpace space, long revision) {
        CRC32C checksum = new CRC32C();
        Merge keys = new Merge(space.live().all(), space.deleted().all(), false);
        for (Version latest = keys.next(); latest != null; latest = keys.next()) {
            Version version = space.asOf(latest, revision);
            if (version != null) checksum.update(version.toKeyValue(true).toByteArray());
        }
        return (int) checksum.getValue();
    }

    /** For the past it walks whichever is shorter: the keys, or the changes since. */
    private static long count(KeySpace space, Span span, long revision, List<Version> live, List<Version> deleted) {
        if (revision == space.revision()) return live.size();
        History history = space.history();
        long since = history.positionOf(revision + 1);
        if (history.end() - since > (long) live.size() + deleted.size()) {
            return Stream.concat(live.stream(), deleted.stream())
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

    /** Walks two sorted lists that share no key as one. */
    private static final class Merge {
        private final List<Version> one;
        private final List<Version> other;
        private final boolean descending;
        private int takenOfOne;
        private int takenOfOther;

        Merge(List<Version> one, List<Version> other, boolean descending) {
            this.one = one;
            this.other = other;
            this.descending = descending;
        }

        @Nullable
        Version next() {
            Version first = peek(one, takenOfOne);
            Version second = peek(other, takenOfOther);
            if (first != null && (second == null || descending == (Version.BY_KEY.compare(first, second) > 0))) {
                takenOfOne++;
                return first;
            }
            takenOfOther++;
            return second;
        }

        private @Nullable Version peek(List<Version> versions, int taken) {
            return taken < versions.size() ? versions.get(descending ? versions.size() - 1 - taken : taken) : null;
        }
    }
}
