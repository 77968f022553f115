package dev.muster.nacos.grpc.fuzzy;

import dev.muster.access.Caller;
import dev.muster.access.Resource;
import dev.muster.nacos.wire.Wakeup;
import io.vertx.core.Context;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The fuzzy watches of one event loop on one directory. A writer only queues its key; the matching is done here. */
public final class FuzzyWatches {
    /** Beyond this the changes are dropped, and every watch scans instead. */
    private static final int MAX_QUEUED = 10_000;

    private static final int MATCHES_PER_TURN = 10_000;

    private final Context context;
    private final Directory directory;
    private final Map<String, Set<FuzzyWatch>> byNamespace = new HashMap<>();
    private final Queue<Resource> changes = new LinkedBlockingQueue<>(MAX_QUEUED);
    private final AtomicBoolean dropped = new AtomicBoolean();
    private final Wakeup wakeup;
    private volatile boolean watched;

    public FuzzyWatches(Context context, Directory directory) {
        this.context = context;
        this.directory = directory;
        wakeup = new Wakeup(context, this::spread);
        directory.observe(key -> {
            if (!watched) return;
            if (!changes.offer(key)) dropped.set(true);
            wakeup.changed();
        });
    }

    /** {@code push} gets the next notice only once the watch has been told that the last was acknowledged. */
    public FuzzyWatch open(FuzzyPattern pattern, Caller caller, Consumer<Notice> push) {
        var watch = new FuzzyWatch(context, directory, pattern, caller, push);
        byNamespace
                .computeIfAbsent(pattern.namespace(), same -> new HashSet<>())
                .add(watch);
        watched = true;
        return watch;
    }

    public void close(FuzzyWatch watch) {
        watch.close();
        byNamespace.computeIfPresent(watch.pattern().namespace(), (same, watches) -> {
            watches.remove(watch);
            return watches.isEmpty() ? null : watches;
        });
        watched = !byNamespace.isEmpty();
    }

    /** Works on copies, because a push that finds its connection broken closes the watch. */
    private void spread() {
        if (dropped.getAndSet(false)) {
            changes.clear();
            byNamespace.values().stream().flatMap(Set::stream).toList().forEach(FuzzyWatch::scan);
        }
        int work = 0;
        for (Resource key; work < MATCHES_PER_TURN && (key = changes.poll()) != null; work++) {
            for (FuzzyWatch watch : List.copyOf(byNamespace.getOrDefault(key.namespace(), Set.of()))) {
                if (watch.pattern().matches(key)) watch.changed(key);
                work++;
            }
        }
        if (!changes.isEmpty()) wakeup.changed();
    }
}
