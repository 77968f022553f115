package dev.muster.consensus.zab;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands what a node commits to the replica, on one thread, and announces leaders in step with that. It takes entries as
 * it gets to them, so those that wait for it are on disk and not in a queue.
 */
final class Delivery {
    private record News(@Nullable String leader, long epoch, long commitIndex, ZabNode.Committed entries) {}

    private final Storage storage;
    private final Replica replica;
    private final Scribe scribe;
    private final Engine.Events events;
    private final Executor background;
    private final Worker worker = new Worker();
    private volatile long appliedIndex;
    private volatile CompletableFuture<?> saving = completedFuture(null);
    private @Nullable String leader;
    private long epoch;
    /** This node says that it leads an epoch once it has applied what was committed when it began to. */
    private long ledEpoch;

    private long inheritedIndex;

    Delivery(Storage storage, Replica replica, Scribe scribe, Engine.Events events, Executor background) {
        this.storage = storage;
        this.replica = replica;
        this.scribe = scribe;
        this.events = events;
        this.background = background;
        appliedIndex = replica.appliedIndex();
    }

    void start(Gate gate) {
        worker.start(gate, background, () -> !gate.isClosed() && deliverSome(gate));
    }

    long appliedIndex() {
        return appliedIndex;
    }

    /** Any thread; never blocks. */
    void wake() {
        worker.wake();
    }

    /** Blocks until nothing is being applied or saved. The gate must be closed. */
    void finish() {
        worker.finish();
        saving.join();
    }

    private boolean deliverSome(Gate gate) throws IOException {
        long next = appliedIndex + 1;
        News news =
                gate.look(node -> new News(node.leader(), node.epoch(), node.commitIndex(), node.committedFrom(next)));
        boolean isBehind = news.commitIndex() >= next;
        boolean leads = storage.nodeId().equals(news.leader());
        if (leads && news.epoch() != ledEpoch) {
            ledEpoch = news.epoch();
            inheritedIndex = news.commitIndex();
        }
        if (!leads) announce(news.leader(), news.epoch());
        if (isBehind) apply(take(next, news.entries()));
        if (leads && appliedIndex >= inheritedIndex) announce(news.leader(), news.epoch());
        if (isBehind && saving.isDone() && replica.snapshotIsDue()) saveSnapshot(gate);
        return isBehind;
    }

    private void announce(@Nullable String newLeader, long newEpoch) {
        if (Objects.equals(newLeader, leader) && (leader == null || newEpoch == epoch)) return;
        leader = newLeader;
        epoch = newEpoch;
        events.leaderChanged(newLeader, newEpoch);
    }

    /** None if it loaded a copied snapshot instead, or one is just taking the log's place. */
    private List<Entry> take(long firstIndex, ZabNode.Committed entries) throws IOException {
        if (!entries.atHand().isEmpty()) return entries.atHand();
        if (storage.snapshot().getIndex() < firstIndex) return scribe.read(firstIndex, entries.lastInLog());
        replica.loadSnapshot();
        appliedIndex = replica.appliedIndex();
        return List.of();
    }

    private void apply(List<Entry> entries) throws IOException {
        for (Entry entry : entries) {
            if (entry.kind() == Entry.Kind.BATCH) replica.apply(entry.index(), entry.term(), entry.data());
            else storage.log().markCommitted(entry.index(), entry.term());
            appliedIndex = entry.index();
        }
        events.applied();
    }

    private void saveSnapshot(Gate gate) throws IOException {
        long index = appliedIndex;
        SnapshotHeader header = gate.<@Nullable SnapshotHeader>look(
                node -> index > node.commitIndex() ? null : node.snapshotHeader(index));
        if (header == null) return;
        BooleanSupplier save = replica.captureSnapshot(header);
        saving = CompletableFuture.runAsync(
                () -> {
                    if (save.getAsBoolean()) gate.tell(node -> node.snapshotSaved(index));
                },
                background);
    }
}
