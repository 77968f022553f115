package dev.muster.consensus.zab;

import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Packet;
import dev.muster.consensus.zab.wire.Recency;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A simulated process around a {@link ZabNode}: it does with events what the engine does with threads. */
final class SimNode implements Effects {
    final String id;
    final SimDisk disk;
    /** Null while the process is down. */
    ZabNode node;

    long appliedIndex;
    long pausedUntilMs;
    boolean diskHangs;

    private final SimCluster cluster;
    private final Deque<Write> unsynced = new ArrayDeque<>();
    private int run;
    private boolean syncing;
    private boolean applying;
    private boolean saving;
    private int reportedEarly;

    SimNode(SimCluster cluster, String id, List<String> founders) {
        this.cluster = cluster;
        this.id = id;
        disk = new SimDisk(id, founders);
    }

    boolean isUp() {
        return node != null;
    }

    boolean leads() {
        return isUp() && id.equals(node.leader());
    }

    Recency recency() {
        Entry last = disk.read(disk.last());
        return Recency.newBuilder()
                .setCurrentEpoch(disk.state.getCurrentEpoch())
                .setLastEpoch(last == null ? disk.snapshot.getTerm() : last.term())
                .setLastIndex(disk.last())
                .build();
    }

    void start() {
        if (isUp()) return;
        long clockMs = cluster.random.nextLong(1L << 40);
        node = new ZabNode(disk.open(), cluster.limits, this, () -> clockMs + cluster.nowMs, cluster.random.nextLong());
        appliedIndex = disk.snapshot.getIndex();
        // As the replica does: what the only voter has synced is committed.
        if (node.members().getVotersList().equals(List.of(id))) {
            while (appliedIndex < disk.last()) cluster.invariants.recovered(disk.read(++appliedIndex));
        }
        step(node::start);
        tickLater();
    }

    /** The write that was under way may or may not have reached the disk, and those behind it are lost. */
    void crash() {
        if (!isUp()) return;
        if (!unsynced.isEmpty())
            cluster.count("crash with unsynced " + unsynced.element().getClass().getSimpleName());
        if (!unsynced.isEmpty() && cluster.random.nextBoolean()) makeDurable(unsynced.element());
        if (cluster.random.nextInt(4) == 0) disk.watermark = cluster.random.nextLong(disk.watermark + 1);
        unsynced.clear();
        node = null;
        run++;
        syncing = false;
        applying = false;
        saving = false;
        diskHangs = false;
        pausedUntilMs = 0;
        reportedEarly = 0;
    }

    /** Gives the node an input, and then checks every invariant. */
    void step(Runnable input) {
        input.run();
        cluster.invariants.check(this);
        if (!applying && appliedIndex < node.commitIndex()) {
            applying = true;
            later(cluster.random.nextLong(cluster.diskDelayMs() + 1), this::applyCommitted);
        }
    }

    /** The action is a step of this run of the process, and waits while that is paused. */
    void later(long delayMs, Runnable action) {
        int asked = run;
        cluster.later(delayMs, () -> {
            if (run != asked || !isUp()) return;
            if (pausedUntilMs > cluster.nowMs) later(pausedUntilMs - cluster.nowMs, action);
            else step(action);
        });
    }

    private void tickLater() {
        later(cluster.limits.tickMs() + cluster.random.nextInt(5), () -> {
            node.tick();
            tickLater();
        });
    }

    private void applyCommitted() {
        applying = false;
        while (appliedIndex < node.commitIndex()) {
            ZabNode.Committed committed = node.committedFrom(appliedIndex + 1);
            if (!committed.atHand().isEmpty()) {
                committed.atHand().forEach(this::apply);
            } else if (disk.snapshot.getIndex() > appliedIndex) {
                cluster.invariants.loaded(disk.snapshot);
                appliedIndex = disk.snapshot.getIndex();
            } else {
                long lastIndex =
                        cluster.planted == Planted.APPLY_STALE_TAIL ? node.commitIndex() : committed.lastInLog();
                List<Entry> stored = disk.read(appliedIndex + 1, lastIndex);
                Violation.unless(
                        !stored.isEmpty(), "durability: a committed entry is nowhere on a node that knows of it");
                stored.forEach(this::apply);
            }
        }
        if (!saving && appliedIndex - disk.snapshot.getIndex() >= cluster.entriesPerSnapshot) saveSnapshot();
    }

    private void apply(Entry entry) {
        cluster.invariants.applied(++appliedIndex, entry);
        if (disk.holds(appliedIndex, entry.term()) && appliedIndex <= disk.last())
            disk.watermark = Math.max(disk.watermark, appliedIndex);
    }

    private void saveSnapshot() {
        SnapshotHeader header = node.snapshotHeader(appliedIndex);
        if (header == null) return;
        saving = true;
        later(3 * cluster.diskDelayMs(), () -> {
            saving = false;
            if (header.getIndex() > disk.snapshot.getIndex()) disk.snapshot = header;
            node.snapshotSaved(header.getIndex());
        });
    }

    @Override
    public String toString() {
        if (!isUp()) return "%n%s is down".formatted(id);
        return "%n%s follows %s; epochs %d and %d; zxid %d:%d; applied %d of %d; voters %s and once %s"
                .formatted(
                        id,
                        node.leader(),
                        node.epoch(),
                        disk.state.getCurrentEpoch(),
                        recency().getLastEpoch(),
                        disk.last(),
                        appliedIndex,
                        node.commitIndex(),
                        node.members().getVotersList(),
                        node.committedMembers().getVotersList());
    }

    @Override
    public void send(String to, Packet packet) {
        cluster.send(this, to, packet);
    }

    @Override
    public void write(Write write) {
        if (cluster.planted == Planted.EPOCH_BEFORE_HISTORY && write instanceof Write.Adopt) makeDurable(write);
        if (cluster.planted == Planted.ACKNOWLEDGE_BEFORE_SYNC
                && write instanceof Write.Append
                && unsynced.size() == reportedEarly) {
            reportedEarly++;
            later(0, () -> node.written(1));
        }
        unsynced.add(write);
        cluster.beganToWrite(this, write);
        syncLater();
    }

    private void syncLater() {
        if (syncing || unsynced.isEmpty()) return;
        syncing = true;
        later(cluster.diskDelayMs(), () -> {
            syncing = false;
            if (!diskHangs) sync();
            syncLater();
        });
    }

    private void sync() {
        int count = 0;
        Write write;
        do {
            write = unsynced.remove();
            if (makeDurable(write) && write instanceof Write.Fetch) {
                disk.dropLog();
                node.fetched(disk.snapshot);
            }
            count++;
        } while (write instanceof Write.Append && unsynced.peek() instanceof Write.Append);
        int early = Math.min(count, reportedEarly);
        reportedEarly -= early;
        node.written(count - early);
    }

    /** Of a fetch only the snapshot, which a crash can leave beside the old log. */
    private boolean makeDurable(Write write) {
        if (write instanceof Write.Fetch fetch) {
            SimNode leader = cluster.node(fetch.leader());
            if (!leader.isUp() || leader.disk.snapshot.getIndex() != fetch.index() || !node.wantsSnapshot())
                return false;
            disk.snapshot = leader.disk.snapshot;
        } else if (cluster.planted != Planted.FORGET_PROMISE || !(write instanceof Write.Promise)) {
            disk.write(write);
        }
        cluster.count(write.getClass().getSimpleName());
        cluster.invariants.checkDisk(disk);
        return true;
    }

    @Override
    public void read(Read read) {
        later(cluster.diskDelayMs(), () -> {
            List<Entry> entries = disk.read(
                    read.firstIndex(), Math.min(read.lastIndex(), read.firstIndex() + cluster.random.nextInt(20)));
            cluster.count("Read");
            node.loaded(read, entries);
        });
    }
}
