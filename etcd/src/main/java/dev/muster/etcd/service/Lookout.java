package dev.muster.etcd.service;

import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.watch.Change;
import dev.muster.etcd.watch.Feed;
import dev.muster.etcd.watch.Watcher;
import dev.muster.etcd.watch.Watchers;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Watches keys for one call of the Lock or Election service, until something makes it read them again. */
final class Lookout extends Feed {
    private final Rpc rpc;
    private final Watchers hub;
    private final Executor loop;
    private Predicate<Change> goesOn = change -> false;
    private @Nullable Runnable again;

    Lookout(Rpc rpc, Watchers hub, Executor loop) {
        this.rpc = rpc;
        this.hub = hub;
        this.loop = loop;
        rpc.onDrained(() -> hub.resume(this));
    }

    /** {@code next} runs once: at the first change after the revision for which {@code handled} says no, or when changes may have been missed. */
    void watch(List<WatchCreateRequest> spans, long after, Predicate<Change> handled, Runnable next) {
        if (rpc.isOver()) return;
        goesOn = handled;
        again = next;
        spans.forEach(span -> hub.add(new Watcher(this, 0, span, after + 1)));
    }

    void close() {
        again = null;
        hub.close(this);
    }

    private void stop() {
        Runnable next = again;
        close();
        if (next != null) loop.execute(() -> rpc.run(next));
    }

    @Override
    protected boolean isBacklogged() {
        return rpc.isBacklogged();
    }

    @Override
    protected void deliver(Watcher watcher, List<Change> changes) {
        if (!changes.stream().allMatch(goesOn)) stop();
        rpc.flush();
    }

    @Override
    protected void compacted(Watcher watcher, long lowestRevision) {
        stop();
    }

    @Override
    protected void accountsChanged(Accounts accounts) {
        stop();
    }

    @Override
    protected boolean endTurn(long dispatched) {
        return false;
    }
}
