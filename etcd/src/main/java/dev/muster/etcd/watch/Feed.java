package dev.muster.etcd.watch;

import dev.muster.etcd.store.Accounts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Watchers that share a reader. These methods run inside a turn of {@link Watchers}: they may remove watchers, and add none. */
public abstract class Feed {
    final Set<Watcher> watchers = new LinkedHashSet<>();
    final Set<Watcher> behind = new LinkedHashSet<>();

    /** After a yes, its watchers wait for {@link Watchers#resume}. */
    protected abstract boolean isBacklogged();

    /** Whole revisions, in order. The list is valid only during the call. */
    protected abstract void deliver(Watcher watcher, List<Change> changes);

    /** The watcher has been removed, because what it would be sent next is gone. */
    protected abstract void compacted(Watcher watcher, long lowestRevision);

    /** Runs before anything that was written after the change is delivered. */
    protected abstract void accountsChanged(Accounts accounts);

    /**
     * Ends a turn in which the feed was sent something or asked for one. Watchers that are not behind have had everything
     * up to {@code dispatched}. Returns whether to be called after the next change too.
     */
    protected abstract boolean endTurn(long dispatched);
}
