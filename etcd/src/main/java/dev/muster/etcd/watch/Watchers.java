package dev.muster.etcd.watch;

import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.History;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The watchers of one event loop. Each new change is looked up once in an index of their spans. A watcher whose reader is
 * slow, or that begins in the past, is behind: it reads the history by itself when there is room, until it is level again.
 */
public final class Watchers implements EtcdMachine.Listener {
    /** How many changes a turn looks at or hands out. It takes up to twice as many to finish a revision. */
    private static final int TURN_WORK = 16_384;
    /** Encoding that many bytes for a watcher that is behind counts as a change. */
    private static final int WORK_BYTES = 128;

    private static final long NOWHERE = -1;

    /** Well below the 4 MiB that gRPC clients take by default. A revision is never split for it. */
    private static final int BATCH_BYTES = 512 * 1024;

    /** If the loop is more compactions behind than this, its watchers are cancelled. */
    private static final int MAX_UNREAD = 16;

    private final EtcdMachine machine;
    private final Executor loop;
    private final LongAdder count;
    private long roomBytes;
    private final AtomicBoolean woken = new AtomicBoolean();
    /** Key spaces from just before a compaction, so that one never overtakes a watcher that keeps up. */
    private final Queue<KeySpace> unread = new ArrayBlockingQueue<>(MAX_UNREAD);

    private final SpanIndex<Watcher> index = new SpanIndex<>();
    private final Set<Feed> feeds = new HashSet<>();
    private final Set<Feed> lagging = new LinkedHashSet<>();
    private final Set<Feed> touched = new LinkedHashSet<>();
    private final List<Watcher> hit = new ArrayList<>();
    private volatile boolean active;
    private KeySpace space = KeySpace.empty();
    private @Nullable Accounts accounts;
    private long dispatched;
    /** Where the last turn stopped inside a large revision. Until that is done, the watchers that were hit keep their batches. */
    private long midway = NOWHERE;

    private int work;
    private @Nullable Change change;

    /** {@code loop} lets other work in between two tasks. {@code count} follows the number of watchers. */
    public Watchers(EtcdMachine machine, Executor loop, LongAdder count, long roomBytes) {
        this.roomBytes = roomBytes;
        this.machine = machine;
        this.loop = loop;
        this.count = count;
    }

    @Override
    public void changed() {
        if (active) wake();
    }

    @Override
    public void compacting(KeySpace whole) {
        if (active) unread.offer(whole);
    }

    /** Ask before adding a watcher that a client has named. */
    public boolean hasRoomFor(Watcher watcher) {
        return watcher.bytes() <= roomBytes;
    }

    public void add(Watcher watcher) {
        open(watcher.feed);
        watcher.feed.watchers.add(watcher);
        watcher.entry = index.add(watcher.span(), watcher);
        count.increment();
        roomBytes -= watcher.bytes();
        long begun =
                midway == NOWHERE ? dispatched : space.history().after(midway).modRevision();
        if (watcher.next <= begun) {
            fallBehind(watcher);
            wake();
        }
    }

    public void remove(Watcher watcher) {
        if (watcher.entry == null) return;
        index.remove(watcher.entry);
        watcher.entry = null;
        watcher.feed.watchers.remove(watcher);
        watcher.feed.behind.remove(watcher);
        count.decrement();
        roomBytes += watcher.bytes();
    }

    /** Asks for a turn: the feed has room again, or something to say at the end of one. */
    public void resume(Feed feed) {
        open(feed);
        if (!feed.behind.isEmpty()) lagging.add(feed);
        touched.add(feed);
        wake();
    }

    /** Removes its watchers. It may be used again. */
    public void close(Feed feed) {
        List.copyOf(feed.watchers).forEach(this::remove);
        lagging.remove(feed);
        touched.remove(feed);
        if (feeds.remove(feed) && feeds.isEmpty()) wake();
    }

    private void open(Feed feed) {
        feeds.add(feed);
        if (active) return;
        unread.clear();
        active = true;
        space = machine.space();
        dispatched = space.revision();
    }

    private void wake() {
        if (!woken.get() && woken.compareAndSet(false, true)) loop.execute(this::turn);
    }

    private void turn() {
        woken.set(false);
        if (feeds.isEmpty()) {
            active = false;
            unread.clear();
            space = KeySpace.empty();
            midway = NOWHERE;
            hit.clear();
            return;
        }
        boolean level = dispatchAll();
        if (midway == NOWHERE) catchUp();
        for (Feed feed : List.copyOf(touched)) {
            if (!feed.endTurn(dispatched)) touched.remove(feed);
        }
        if (!level || !lagging.isEmpty()) wake();
    }

    /** The latest is read first, so that every compaction that it shows is already among the unread. */
    private boolean dispatchAll() {
        work = 0;
        if (midway != NOWHERE && !dispatchFrom(midway)) return false;
        KeySpace latest = machine.space();
        for (KeySpace whole = unread.peek(); whole != null; whole = unread.peek()) {
            if (!dispatch(whole)) return false;
            unread.remove();
        }
        return dispatch(latest);
    }

    /** Returns whether it got to the end. */
    private boolean dispatch(KeySpace newer) {
        if (newer.revision() < space.revision()) return true;
        space = newer;
        reviewAccounts();
        if (dispatched + 1 < space.compacted()) skipCompacted();
        return dispatchFrom(space.history().positionOf(dispatched + 1));
    }

    private boolean dispatchFrom(long first) {
        History history = space.history();
        long position = first;
        for (; position < history.end() && !pausesAt(position, first, work >= TURN_WORK); position++) {
            if (work >= 2 * TURN_WORK && position > first) {
                midway = position;
                return false;
            }
            long at = position;
            change = null;
            work++;
            index.forEachHolding(history.after(at), watcher -> offer(watcher, history, at));
        }
        change = null;
        midway = NOWHERE;
        dispatched = position < history.end() ? history.after(position).modRevision() - 1 : space.revision();
        hit.forEach(this::deliver);
        hit.clear();
        return dispatched == space.revision();
    }

    private void offer(Watcher watcher, History history, long position) {
        work++;
        if (watcher.behind || !watcher.wants(history.after(position))) return;
        if (change == null) change = new Change(history, position);
        if (watcher.batch.isEmpty()) hit.add(watcher);
        watcher.batch.add(change);
    }

    /** A pass stops only between revisions, and never before it has done one. */
    private boolean pausesAt(long position, long first, boolean tired) {
        History history = space.history();
        return tired
                && position > first
                && history.after(position).modRevision()
                        != history.after(position - 1).modRevision();
    }

    private void reviewAccounts() {
        Accounts now = machine.state().accounts();
        if (now.equals(accounts)) return;
        accounts = now;
        List.copyOf(feeds).forEach(feed -> feed.accountsChanged(now));
    }

    private void skipCompacted() {
        for (Feed feed : feeds) {
            for (Watcher watcher : feed.watchers) {
                if (watcher.behind || watcher.next >= space.compacted()) continue;
                watcher.next = Math.max(watcher.next, dispatched + 1);
                fallBehind(watcher);
            }
        }
        dispatched = space.compacted() - 1;
    }

    /** Feeds take turns, and so do the watchers of each. */
    private void catchUp() {
        work = 0;
        while (work < TURN_WORK && !lagging.isEmpty()) {
            Feed feed = lagging.iterator().next();
            lagging.remove(feed);
            if (feed.behind.isEmpty() || feed.isBacklogged()) continue;
            Watcher watcher = feed.behind.iterator().next();
            feed.behind.remove(watcher);
            touched.add(feed);
            work++;
            if (watcher.next >= space.compacted()) {
                read(watcher);
            } else {
                remove(watcher);
                feed.compacted(watcher, space.compacted());
            }
            if (!feed.behind.isEmpty()) lagging.add(feed);
        }
    }

    private void read(Watcher watcher) {
        History history = space.history();
        long end = history.positionOf(dispatched + 1);
        long position = space.firstPosition(watcher.span(), watcher.next);
        long bytes = 0;
        for (long first = position;
                position < end && !pausesAt(position, first, work >= TURN_WORK || bytes >= BATCH_BYTES);
                position++) {
            work++;
            Version version = history.after(position);
            if (!watcher.span().contains(version) || !watcher.wants(version)) continue;
            Change found = new Change(history, position);
            watcher.batch.add(found);
            bytes += found.bytes(watcher.request().getPrevKv());
        }
        work += (int) (bytes / WORK_BYTES);
        watcher.behind = false;
        watcher.next = position < end ? history.after(position).modRevision() : dispatched + 1;
        if (position < end) fallBehind(watcher);
        deliver(watcher);
    }

    private void deliver(Watcher watcher) {
        List<Change> batch = watcher.batch;
        boolean previous = watcher.request().getPrevKv();
        if (watcher.entry != null) touched.add(watcher.feed);
        for (int from = 0, to; from < batch.size() && watcher.entry != null; from = to) {
            if (watcher.feed.isBacklogged()) {
                watcher.next = batch.get(from).revision();
                fallBehind(watcher);
                break;
            }
            to = endOfResponse(batch, from, previous);
            watcher.feed.deliver(watcher, batch.subList(from, to));
        }
        watcher.clearBatch();
    }

    private static int endOfResponse(List<Change> batch, int from, boolean previous) {
        long bytes = batch.get(from).bytes(previous);
        for (int to = from + 1; to < batch.size(); to++) {
            Change next = batch.get(to);
            bytes += next.bytes(previous);
            if (bytes <= BATCH_BYTES) continue;
            if (next.revision() != batch.get(to - 1).revision()) return to;
            if (next.revision() == batch.get(batch.size() - 1).revision()) break;
        }
        return batch.size();
    }

    private void fallBehind(Watcher watcher) {
        watcher.behind = true;
        watcher.feed.behind.add(watcher);
        lagging.add(watcher.feed);
    }
}
