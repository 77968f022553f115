package dev.muster.etcd.watch;

import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.store.Span;
import dev.muster.etcd.store.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor into the history. However far behind its reader is, it holds events only while they are being dispatched. */
public final class Watcher {
    private static final int USUAL_BATCH = 16;
    private static final int OVERHEAD_BYTES = 600;

    private final long id;
    private final WatchCreateRequest request;
    private final Span span;
    private final boolean puts;
    private final boolean deletes;

    final Feed feed;
    List<Change> batch = new ArrayList<>();

    /** It wants nothing older. Unless it is behind, it has also had all that was dispatched. */
    long next;

    boolean behind;
    SpanIndex.@Nullable Entry<Watcher> entry;

    /** Begins at revision {@code from}, whatever the request says. */
    public Watcher(Feed feed, long id, WatchCreateRequest request, long from) {
        this.feed = feed;
        this.id = id;
        this.request = request;
        span = new Span(request.getKey(), request.getRangeEnd());
        puts = !request.getFiltersList().contains(WatchCreateRequest.FilterType.NOPUT);
        deletes = !request.getFiltersList().contains(WatchCreateRequest.FilterType.NODELETE);
        next = from;
    }

    public long id() {
        return id;
    }

    public WatchCreateRequest request() {
        return request;
    }

    public Span span() {
        return span;
    }

    /** Whether to tell it that it has had everything up to the revision that was dispatched last. */
    public boolean isLevelWith(long dispatched) {
        return !behind && next <= dispatched + 1;
    }

    /** Keeps no room that one large batch needed. */
    void clearBatch() {
        if (batch.size() > USUAL_BATCH) batch = new ArrayList<>();
        else batch.clear();
    }

    /** About what it takes of the heap. */
    long bytes() {
        return OVERHEAD_BYTES + 3L * request.getSerializedSize();
    }

    boolean wants(Version version) {
        return version.modRevision() >= next && (version.isDeletion() ? deletes : puts);
    }
}
