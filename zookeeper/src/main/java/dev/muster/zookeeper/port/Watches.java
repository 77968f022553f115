package dev.muster.zookeeper.port;

import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.tree.Change;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The watches of one event loop's connections. */
final class Watches {
    // The kinds, as bits. The first two fire once.
    static final int DATA = 1;
    static final int CHILDREN = 2;
    static final int PERSISTENT = 4;
    static final int RECURSIVE = 8;
    static final int ANY = DATA | CHILDREN | PERSISTENT | RECURSIVE;

    /** What a watcher's interest in a path takes, besides the path. */
    private static final int OVERHEAD_BYTES = 300;

    private final Budget budget;
    private final Map<String, Set<Watcher>> byPath = new HashMap<>();
    /** How many recursive watches have a path of each length, so that only those ancestors of a change are looked up. */
    private final Map<Integer, Integer> recursiveByLength = new HashMap<>();

    private int count;

    Watches(Budget budget) {
        this.budget = budget;
    }

    int count() {
        return count;
    }

    Map<String, Set<Watcher>> byPath() {
        return byPath;
    }

    boolean has(Watcher watcher, String path, int kinds) {
        return (watcher.kinds.getOrDefault(path, 0) & kinds) != 0;
    }

    /** One connection gets half of the budget at most. */
    void add(Watcher watcher, String path, int kind) throws Refusal {
        int before = watcher.kinds.getOrDefault(path, 0);
        if (before == 0) {
            if (watcher.bytes + cost(path) > budget.limit() / 2 || !budget.tryTake(cost(path)))
                throw new Refusal(Code.QUOTA_EXCEEDED);
            watcher.bytes += cost(path);
            byPath.computeIfAbsent(path, first -> new LinkedHashSet<>(2)).add(watcher);
        }
        set(watcher, path, before, before | kind);
    }

    void remove(Watcher watcher, String path, int kinds) {
        if (!has(watcher, path, kinds) || !clear(watcher, path, kinds)) return;
        Set<Watcher> watchers = requireNonNull(byPath.get(path));
        watchers.remove(watcher);
        if (watchers.isEmpty()) byPath.remove(path);
    }

    void forget(Watcher watcher) {
        for (String path : List.copyOf(watcher.kinds.keySet())) remove(watcher, path, ANY);
    }

    /** Returns whether the watcher has no watch left on the path. */
    private boolean clear(Watcher watcher, String path, int kinds) {
        int before = requireNonNull(watcher.kinds.get(path));
        set(watcher, path, before, before & ~kinds);
        if ((before & ~kinds) != 0) return false;
        watcher.bytes -= cost(path);
        budget.give(cost(path));
        return true;
    }

    private void set(Watcher watcher, String path, int before, int after) {
        if (before == after) return;
        if (after == 0) watcher.kinds.remove(path);
        else watcher.kinds.put(path, after);
        count += Integer.bitCount(after) - Integer.bitCount(before);
        int recursive = Integer.signum((after & RECURSIVE) - (before & RECURSIVE));
        if (recursive != 0) recursiveByLength.merge(path.length(), recursive, (a, b) -> a + b == 0 ? null : a + b);
    }

    private static long cost(String path) {
        return OVERHEAD_BYTES + (long) path.length();
    }

    void fire(Change change, long zxid) {
        int kinds = switch (change.type()) {
            case CREATED, DATA -> DATA | PERSISTENT | RECURSIVE;
            case DELETED -> ANY;
            case CHILDREN -> CHILDREN | PERSISTENT;
        };
        Watcher.Event event = new Watcher.Event(change, zxid);
        String path = change.path();
        fire(event, path, kinds);
        if ((kinds & RECURSIVE) == 0 || recursiveByLength.isEmpty()) return;
        for (int slash = path.lastIndexOf('/'); slash >= 0; slash = path.lastIndexOf('/', slash - 1)) {
            int length = Math.max(1, slash);
            if (recursiveByLength.containsKey(length)) fire(event, path.substring(0, length), RECURSIVE);
        }
    }

    private void fire(Watcher.Event event, String watched, int kinds) {
        Set<Watcher> watchers = byPath.get(watched);
        if (watchers == null) return;
        for (Iterator<Watcher> each = watchers.iterator(); each.hasNext(); ) {
            Watcher watcher = each.next();
            int fired = requireNonNull(watcher.kinds.get(watched)) & kinds;
            if (fired == 0) continue;
            watcher.tell(event);
            int spent = fired & (DATA | CHILDREN);
            if (spent != 0 && clear(watcher, watched, spent)) each.remove();
        }
        if (watchers.isEmpty()) byPath.remove(watched);
    }
}
