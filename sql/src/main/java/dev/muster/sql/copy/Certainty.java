package dev.muster.sql.copy;

import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Whether this node can vouch for what it serves, and what it may tell listeners while it cannot. Any thread. */
public final class Certainty {
    private static final long SURE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int MAX_REPLACED = 10_000;
    private static final int MAX_UNANSWERED = 100_000;

    private record Version(ConfigKey key, String md5) {}

    private final ConfigListeners listeners;
    private final Set<Version> replaced = new LinkedHashSet<>();
    private final Set<ConfigKey> unanswered = new LinkedHashSet<>();
    private volatile long checkedAtNanos;
    private volatile boolean checked;
    private volatile boolean sure;

    Certainty(ConfigListeners listeners) {
        this.listeners = listeners;
    }

    public boolean isBehind() {
        return !sure || System.nanoTime() - checkedAtNanos > SURE_NANOS;
    }

    /** -1 if never. */
    public long msSinceSync() {
        return checked ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - checkedAtNanos) : -1;
    }

    public synchronized boolean remembers(ConfigKey key, String md5) {
        return replaced.contains(new Version(key, md5));
    }

    /** Has the key's listeners woken once this node is sure again. */
    public synchronized void wakeWhenSure(ConfigKey key) {
        add(unanswered, key, MAX_UNANSWERED);
    }

    synchronized void replaced(ConfigKey key, String md5) {
        add(replaced, new Version(key, md5), MAX_REPLACED);
    }

    /** All that the database held at that time is served. It need not be the latest if the database is a replica. */
    void checked(long atNanos, boolean latest) {
        checkedAtNanos = atNanos;
        checked = true;
        sure = latest;
        if (isBehind()) return;
        for (ConfigKey key : takeUnanswered()) {
            listeners.byKey().getOrDefault(key, Set.of()).forEach(ConfigListeners.Listener::changed);
        }
    }

    void doubt() {
        sure = false;
    }

    private synchronized List<ConfigKey> takeUnanswered() {
        List<ConfigKey> keys = List.copyOf(unanswered);
        if (!keys.isEmpty()) unanswered.clear();
        return keys;
    }

    private static <T> void add(Set<T> oldestFirst, T item, int limit) {
        oldestFirst.add(item);
        if (oldestFirst.size() > limit)
            oldestFirst.remove(oldestFirst.iterator().next());
    }
}
