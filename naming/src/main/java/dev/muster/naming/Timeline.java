package dev.muster.naming;

import static java.util.Objects.requireNonNull;

import dev.muster.naming.Change.Cause;
import dev.muster.naming.Change.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The recent changes of every service, as this node saw them. When it is full, the service that has been quiet for
 * longest loses its oldest change, whose entry is used again: a busy node allocates nothing here. Guarded by the
 * registry's lock.
 */
final class Timeline {
    static final int MAX_PER_SERVICE = 1000;
    static final int MAX_IN_ALL = 50_000;

    /** A service's own bookkeeping takes about as much memory as this many changes. */
    private static final int SERVICE_WEIGHT = 4;

    private static final int MAX_DETAIL = 120;

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final List<Cause> CAUSES = List.of(Cause.values());

    /** Kind and cause are indexes, which makes an entry 40 bytes and not 48. */
    private static final class Entry {
        long timeMs;
        byte kind;
        byte cause;

        @Nullable
        Endpoint endpoint;

        String cluster = "";
        String detail = "";

        @Nullable
        Entry next;
    }

    private static final class History {
        @Nullable
        Entry oldest;

        @Nullable
        Entry newest;

        int size;
    }

    private final Map<ServiceName, History> histories = new LinkedHashMap<>(16, 0.75f, true);
    private int weight;

    /** Oldest first. */
    List<Change> of(ServiceName service) {
        List<Change> changes = new ArrayList<>();
        History history = histories.get(service);
        for (Entry entry = history == null ? null : history.oldest; entry != null; entry = entry.next) {
            InstanceKey key = entry.endpoint == null ? null : new InstanceKey(entry.endpoint, entry.cluster);
            changes.add(new Change(entry.timeMs, KINDS.get(entry.kind), CAUSES.get(entry.cause), key, entry.detail));
        }
        return changes;
    }

    void add(ServiceName service, Change change) {
        Entry entry = append(service, change.timeMs(), change.kind(), change.cause());
        InstanceKey key = change.instance();
        entry.endpoint = key == null ? null : key.endpoint();
        entry.cluster = key == null ? "" : key.cluster();
        String detail = change.detail();
        entry.detail = detail.codePointCount(0, detail.length()) <= MAX_DETAIL
                ? detail
                : detail.substring(0, detail.offsetByCodePoints(0, MAX_DETAIL)) + "...";
    }

    /** Notes how the instances of one holder have changed. */
    void add(ServiceName service, List<Instance> before, List<Instance> after, Cause cause, long timeMs) {
        if (before.size() <= 1 && after.size() <= 1) {
            Instance old = before.isEmpty() ? null : before.get(0);
            Instance now = after.isEmpty() ? null : after.get(0);
            boolean same = old != null && now != null && old.hasKeyOf(now);
            if (old != null && !same) removed(service, old, cause, timeMs);
            if (now != null) written(service, same ? old : null, now, cause, timeMs);
            return;
        }
        Map<InstanceKey, Instance> left = new LinkedHashMap<>();
        for (Instance old : before) left.put(old.key(), old);
        for (Instance now : after) written(service, left.remove(now.key()), now, cause, timeMs);
        for (Instance old : left.values()) removed(service, old, cause, timeMs);
    }

    private void removed(ServiceName service, Instance old, Cause cause, long timeMs) {
        Kind kind = cause == Cause.CLIENT_MOVED ? Kind.MOVED : Kind.REMOVED;
        // A registration that leaves an instance out is how a batch deregisters it.
        add(service, timeMs, kind, cause == Cause.REGISTERED ? Cause.DEREGISTERED : cause, old);
    }

    private void written(ServiceName service, @Nullable Instance old, Instance now, Cause cause, long timeMs) {
        if (now.equals(old)) return;
        Kind kind;
        if (old == null) kind = Kind.ADDED;
        else if (old.healthy() == now.healthy()) kind = Kind.UPDATED;
        else kind = now.healthy() ? Kind.HEALTHY : Kind.UNHEALTHY;
        // Clients do not see a disabled instance, so to them this is why it vanished.
        add(service, timeMs, kind, cause, now).detail = now.enabled() ? "" : "enabled=false";
    }

    private Entry add(ServiceName service, long timeMs, Kind kind, Cause cause, Instance instance) {
        Entry entry = append(service, timeMs, kind, cause);
        entry.endpoint = instance.endpoint();
        entry.cluster = instance.cluster();
        entry.detail = "";
        return entry;
    }

    private Entry append(ServiceName service, long timeMs, Kind kind, Cause cause) {
        History history = histories.get(service);
        if (history == null) {
            history = new History();
            histories.put(service, history);
            weight += SERVICE_WEIGHT;
        }
        Entry entry = history.size == MAX_PER_SERVICE ? takeOldest(history) : null;
        while (weight >= MAX_IN_ALL) entry = takeFromQuietest();
        if (entry == null) entry = new Entry();
        entry.timeMs = timeMs;
        entry.kind = (byte) KINDS.indexOf(kind);
        entry.cause = (byte) CAUSES.indexOf(cause);
        entry.next = null;
        if (history.newest == null) history.oldest = entry;
        else history.newest.next = entry;
        history.newest = entry;
        history.size++;
        weight++;
        return entry;
    }

    /** Never the service that is being written: that one was used last, and cannot fill the timeline alone. */
    private Entry takeFromQuietest() {
        var quietestFirst = histories.values().iterator();
        History quietest = quietestFirst.next();
        Entry entry = takeOldest(quietest);
        if (quietest.size == 0) {
            quietestFirst.remove();
            weight -= SERVICE_WEIGHT;
        }
        return entry;
    }

    private Entry takeOldest(History history) {
        Entry entry = requireNonNull(history.oldest);
        history.oldest = entry.next;
        history.size--;
        weight--;
        return entry;
    }
}
