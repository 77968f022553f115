package dev.muster.consensus;

import com.google.protobuf.ByteString;
import dev.muster.consensus.core.Applier;
import dev.muster.consensus.core.DiskReserve;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Proposer;
import dev.muster.consensus.core.Rejection;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.raft.RaftEngine;
import dev.muster.consensus.store.Disk;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's replicated log, in a folder that nothing else uses while it is open. */
public final class LogNode implements ReplicatedLog, AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(LogNode.class);
    private static final String CLOSING = "the server is shutting down";

    private final Threads threads = new Threads();
    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Storage storage;
    private final Proposer proposer;
    private final Replica replica;
    private final DiskReserve reserve;
    private final Supervisor supervisor;

    /**
     * Blocks until everything that was acknowledged is applied and the node can write. If the disk is full it returns
     * all the same, and {@link #obstacle} says so until there is room.
     *
     * @throws IOException with one line for the operator, which names the file and the remedy
     */
    public static LogNode open(Path dir, List<StateMachine<?>> machines, LogOptions options) throws IOException {
        return open(dir, machines, options, new Disk());
    }

    static LogNode open(Path dir, List<StateMachine<?>> machines, LogOptions options, Disk disk) throws IOException {
        Applier applier = new Applier(machines, dir);
        NodeState initial = NodeState.newBuilder()
                .setEngine(RaftEngine.NAME)
                .setNodeId(HexFormat.of().toHexDigits(new SecureRandom().nextLong()))
                .build();
        try {
            LogNode node = new LogNode(Storage.open(dir, initial, options.segmentBytes(), disk), applier, options);
            try {
                node.start();
            } catch (IOException | RuntimeException e) {
                node.close();
                throw e;
            }
            return node;
        } catch (StorageException e) {
            throw e;
        } catch (IOException e) {
            throw new IOException(
                    "cannot open the log in " + dir + " (" + StorageException.describe(e)
                            + "). Check that this user can write there and that the disk has room",
                    e);
        }
    }

    private LogNode(Storage storage, Applier applier, LogOptions options) {
        this.storage = storage;
        proposer = new Proposer(applier, options, this::append);
        replica = new Replica(storage, applier, proposer, options.snapshotThresholdBytes());
        reserve = new DiskReserve(storage, options.segmentBytes(), threads);
        supervisor = new Supervisor(
                storage,
                replica,
                events -> RaftEngine.start(storage, replica, options, threads, events),
                threads,
                this::engineChanged);
    }

    private void start() throws IOException {
        String engine = storage.state().get().getEngine();
        if (!engine.equals(RaftEngine.NAME)) throw StorageException.newer(storage.folder(), "the engine " + engine);
        replica.recover();
        reserve.topUp();
        supervisor.start();
        threads.everyTick(this::tick);
        settled.join();
    }

    @Override
    public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> machine, ByteString command) {
        String fault = fault();
        if (fault != null) return CompletableFuture.completedFuture(new Outcome.Refused<>(fault));
        return proposer.propose(machine, command);
    }

    /** Why a write would fail now, in words for the operator; empty if it should succeed. Any thread; never blocks. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(fault());
    }

    private @Nullable String fault() {
        if (closed.get()) return CLOSING;
        String failure = supervisor.failure();
        return failure != null ? failure : reserve.shortage();
    }

    private void append(Batch batch, Consumer<Rejection> rejected) {
        Engine engine = supervisor.engine();
        if (engine == null) {
            rejected.accept(new Rejection("the log is restarting", true));
            return;
        }
        ByteString entry =
                batch.toBuilder().setTimeMs(System.currentTimeMillis()).build().toByteString();
        reserve.admit(entry.size(), () -> engine.append(entry, rejected), rejected);
    }

    private void engineChanged() {
        String failure = supervisor.failure();
        if (failure != null) proposer.failAll(failure);
        else proposer.resend();
        if (failure != null || supervisor.leadership().leader() != null) settled.complete(true);
    }

    private void tick() {
        proposer.tick();
        supervisor.tick();
        reserve.topUpSoon();
    }

    /** Lets pending writes finish, then stops. Blocks. */
    @Override
    public void close() {
        if (!closed.compareAndSet(false, true)) return;
        proposer.close(CLOSING).join();
        supervisor.stop();
        threads.stop();
        proposer.failAll(CLOSING);
        try {
            storage.close();
        } catch (IOException e) {
            logger.warn("Cannot close the log in {}: {}", storage.folder(), StorageException.describe(e));
        }
    }
}
