package dev.muster.consensus.core;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Progress;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.SnapshotInput;
import dev.muster.consensus.store.SnapshotOutput;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import dev.muster.consensus.store.WriteAheadLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's copy of the state, kept in step with the committed log. It outlives engines: one that is rebuilt goes on
 * from what is applied already. Any thread; the lock is held while a state machine runs.
 */
public final class Replica {
    private static final Logger logger = LoggerFactory.getLogger(Replica.class);
    private static final long SNAPSHOT_RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** What an entry takes in the log besides its data, when it has a sync to itself. */
    private static final int ENTRY_OVERHEAD_BYTES = 64;

    private final Storage storage;
    private final Applier applier;
    private final Listener listener;
    private final long snapshotThresholdBytes;
    private final AtomicLong bytesSinceSnapshot = new AtomicLong();
    private volatile long appliedIndex;
    private volatile long appliedCommands;
    private volatile @Nullable String halt;
    private volatile long nextSnapshotNanos = System.nanoTime();
    private volatile boolean snapshotsFail;

    /** Hears of each committed batch, with null results if it was skipped as a repeat. Must not block. */
    public interface Listener {
        void applied(Batch batch, @Nullable List<Object> results);
    }

    /** The state at one moment, to be written later. */
    public record Capture(Progress progress, Map<Integer, SnapshotOutput.Section> sections) {}

    public Replica(Storage storage, Applier applier, Listener listener, long snapshotThresholdBytes) {
        this.storage = storage;
        this.applier = applier;
        this.listener = listener;
        this.snapshotThresholdBytes = snapshotThresholdBytes;
    }

    /** Applies all that this node's files show to be committed. Needs no engine and no free disk. */
    public synchronized void recover() throws IOException {
        loadSnapshot();
        WriteAheadLog log = storage.log();
        // What the only voter has synced is committed, whether or not the watermark got as far.

        long committed = storage.isSoleVoter() ? log.lastIndex() : log.commitIndex();
        for (long index = appliedIndex + 1; index <= committed; index++) {
            Entry entry = requireNonNull(log.read(index));
            if (entry.kind() == Entry.Kind.BATCH) run(index, entry.term(), entry.data());
            appliedIndex = index;
        }
    }

    /** Moves on to the stored snapshot, if it is ahead. A failure halts the log. */
    public synchronized void loadSnapshot() throws IOException {
        if (storage.snapshot().getIndex() <= appliedIndex) return;
        try (SnapshotInput snapshot = SnapshotInput.open(storage.snapshotFile())) {
            applier.restore(snapshot);
            appliedIndex = snapshot.header().getIndex();
            appliedCommands = applier.commands();
            bytesSinceSnapshot.set(0);
        } catch (IOException | RuntimeException | Error e) {
            throw halt("cannot load " + storage.snapshotFile(), e);
        }
    }

    /** Applies a committed batch and answers its proposers. */
    public synchronized void apply(long index, long term, ByteString batch) throws IOException {
        storage.log().markCommitted(index, term);
        if (index > appliedIndex) run(index, term, batch);
    }

    private void run(long index, long term, ByteString data) throws IOException {
        Batch batch;
        List<Object> results;
        try {
            batch = Batch.parseFrom(data);
            results = applier.apply(batch, term);
        } catch (IOException | RuntimeException | Error e) {
            throw halt("cannot apply entry " + index + " of " + storage.folder(), e);
        }
        appliedIndex = index;
        appliedCommands = applier.commands();
        bytesSinceSnapshot.addAndGet(data.size() + (long) ENTRY_OVERHEAD_BYTES);
        listener.applied(batch, results);
    }

    /** The state may be half changed, and a replica that carried on could diverge. */
    private StorageException halt(String what, Throwable cause) {
        StorageException failure = cause instanceof StorageException known
                ? known
                : new StorageException(
                        what + ": " + cause,
                        "Unless memory ran out, this is a fault in Muster:" + " keep the data folder and report it");
        if (failure != cause) failure.initCause(cause);
        halt = failure.getMessage();
        return failure;
    }

    /** How many commands the state machines show. Unlike the engine's index, it is the same wherever the state is. */
    public long appliedCommands() {
        return appliedCommands;
    }

    /** The engine's index of the last entry that was applied. */
    public long appliedIndex() {
        return appliedIndex;
    }

    /** Why nothing more may be applied, or null. */
    public @Nullable String haltReason() {
        return halt;
    }

    /** A large state waits for as much log as it has bytes, which bounds how often a byte is written again. */
    public boolean snapshotIsDue() {
        return bytesSinceSnapshot.get() >= Math.max(snapshotThresholdBytes, storage.snapshotBytes())
                && System.nanoTime() - nextSnapshotNanos >= 0;
    }

    public synchronized Capture capture() throws IOException {
        if (halt != null) throw new IOException("the log has halted: " + halt);
        return new Capture(applier.progress(), applier.capture());
    }

    /** Captures the state now. The task writes it, on any thread, and tells whether that worked. */
    public BooleanSupplier captureSnapshot(SnapshotHeader header) throws IOException {
        Map<Integer, SnapshotOutput.Section> sections = capture().sections();
        long coveredBytes = bytesSinceSnapshot.get();
        return () -> {
            try {
                storage.saveSnapshot(header, sections);
                bytesSinceSnapshot.addAndGet(-coveredBytes);
                if (snapshotsFail) logger.info("Snapshots are being written again");
                snapshotsFail = false;
            } catch (IOException | RuntimeException | Error e) {
                if (!snapshotsFail) {
                    logger.warn(
                            "Cannot write {}, so the log is not trimmed: {}",
                            storage.snapshotFile(),
                            StorageException.describe(e));
                }
                snapshotsFail = true;
                nextSnapshotNanos = System.nanoTime() + SNAPSHOT_RETRY_NANOS;
            }
            return !snapshotsFail;
        };
    }
}
