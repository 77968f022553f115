package dev.muster.consensus.zab;

import dev.muster.consensus.group.SnapshotTransfer;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/** Carries out a node's writes in order, on one thread, and its reads on others. Appends that wait share a sync. */
final class Scribe {
    /** A sync takes no more appends once it has this much. */
    private static final int SYNC_BYTES = 1 << 20;

    private final Storage storage;
    private final SnapshotTransfer transfer;
    private final Limits limits;
    /** Bounded by the node's limits on what it has yet to sync. */
    private final Queue<Write> queue = new ConcurrentLinkedQueue<>();

    private final Worker worker = new Worker();

    Scribe(Storage storage, SnapshotTransfer transfer, Limits limits) {
        this.storage = storage;
        this.transfer = transfer;
        this.limits = limits;
    }

    void start(Gate gate, Executor background) {
        worker.start(gate, background, () -> writeSome(gate));
    }

    /** Any thread; never blocks. */
    void add(Write write) {
        queue.add(write);
        worker.wake();
    }

    /** Blocks until what was added before the gate closed is written, or has failed. */
    void finish() {
        worker.finish();
    }

    private boolean writeSome(Gate gate) throws IOException {
        Write write = queue.poll();
        if (write == null) return false;
        int count = write instanceof Write.Append append ? appendWithNeighbours(append) : 1;
        if (write instanceof Write.Truncate truncate) storage.log().truncateAfter(truncate.lastKept());
        if (write instanceof Write.Trim trim) storage.log().trimBefore(trim.firstKept());
        if (write instanceof Write.Promise promise)
            storage.state().update(state -> state.setTerm(promise.epoch()).setVotedFor(promise.leader()));
        if (write instanceof Write.Adopt adopt) storage.state().update(state -> state.setCurrentEpoch(adopt.epoch()));
        if (write instanceof Write.Fetch fetch) fetch(fetch, gate);
        gate.tell(node -> node.written(count));
        return true;
    }

    private int appendWithNeighbours(Write.Append first) throws IOException {
        List<Entry> entries = new ArrayList<>(first.entries());
        long bytes = Limits.bytes(entries);
        int count = 1;
        while (bytes < SYNC_BYTES && queue.peek() instanceof Write.Append next) {
            queue.remove();
            entries.addAll(next.entries());
            bytes += Limits.bytes(next.entries());
            count++;
        }
        storage.log().append(entries);
        return count;
    }

    private void fetch(Write.Fetch fetch, Gate gate) throws IOException {
        boolean copied = transfer.fetch(
                fetch.leader(), fetch.index(), () -> gate.isClosed() || !gate.look(ZabNode::wantsSnapshot));
        SnapshotHeader snapshot = storage.snapshot();
        if (snapshot.getIndex() != fetch.index()) return;
        if (!copied) throw new IOException("the leader's snapshot may not be durable");
        storage.log().restartAt(snapshot.getIndex() + 1);
        gate.tell(node -> node.fetched(snapshot));
    }

    /** Any thread; blocks. A packet's worth of the entries, as far as the log holds them. */
    List<Entry> read(long firstIndex, long lastIndex) throws IOException {
        return limits.packet(firstIndex, lastIndex, storage.log()::read);
    }
}
