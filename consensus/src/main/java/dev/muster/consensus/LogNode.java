package dev.muster.consensus;

import com.google.protobuf.ByteString;
import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerListener;
import dev.muster.consensus.core.Applier;
import dev.muster.consensus.core.DiskReserve;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Pacer;
import dev.muster.consensus.core.Proposer;
import dev.muster.consensus.core.Rejection;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.group.AddressBook;
import dev.muster.consensus.group.Changes;
import dev.muster.consensus.group.Forwarding;
import dev.muster.consensus.group.Founding;
import dev.muster.consensus.group.InSync;
import dev.muster.consensus.group.LeaderQuestions;
import dev.muster.consensus.group.MemberLinks;
import dev.muster.consensus.group.Membership;
import dev.muster.consensus.group.Network;
import dev.muster.consensus.group.Reads;
import dev.muster.consensus.group.SnapshotTransfer;
import dev.muster.consensus.group.Succession;
import dev.muster.consensus.group.View;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Change;
import dev.muster.consensus.raft.RaftEngine;
import dev.muster.consensus.store.Disk;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import dev.muster.consensus.zab.ZabEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's replicated log, in a folder that nothing else uses while it is open. Any thread. */
public final class LogNode implements CoordinationLog, AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(LogNode.class);
    private static final String CLOSING = "the server is shutting down";

    private final Threads threads = new Threads();
    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final AddressBook book = new AddressBook();
    private final Storage storage;
    private final Network network;

    private final Proposer proposer;
    private final Replica replica;
    private final DiskReserve reserve;
    private final SnapshotTransfer transfer;
    private final Supervisor supervisor;
    private final Founding founding;
    private final View view;
    private final Forwarding forwarding;
    private final InSync inSync;
    private final MemberLinks links;
    private final Succession succession;
    private final Membership membership;
    private final Changes changes;
    private final Reads reads;
    private final LeaderQuestions questions;
    private final List<Runnable> leadershipListeners = new CopyOnWriteArrayList<>();

    /**
     * Opens a standalone node. Blocks until everything that was acknowledged is applied and the node can write. If the
     * disk is full it returns all the same, and {@link #obstacle} says so until there is room.
     *
     * @throws IOException with one line for the operator, which names the file and the remedy
     */
    public static LogNode open(Path dir, List<StateMachine<?>> machines, LogOptions options) throws IOException {
        return open(dir, machines, options, null, new Disk());
    }

    /**
     * Opens a node of a cluster, which it founds or joins by itself. Blocks until all that it knows to be committed is
     * applied, and waits for no other node.
     *
     * @throws IOException with one line for the operator, which names the file and the remedy
     */
    public static LogNode open(Path dir, List<StateMachine<?>> machines, LogOptions options, ClusterLink link)
            throws IOException {
        return open(dir, machines, options, link, new Disk());
    }

    static LogNode open(
            Path dir, List<StateMachine<?>> machines, LogOptions options, @Nullable ClusterLink link, Disk disk)
            throws IOException {
        try {
            disk.createFolder(dir);
            Identity identity = link != null ? link.identity() : Identity.open(dir);
            Storage storage = LogFolder.open(dir, identity, options, disk, link != null);
            LogNode node = new LogNode(storage, new Network(identity, link), machines, options);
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

    private LogNode(Storage storage, Network network, List<StateMachine<?>> machines, LogOptions options) {
        this.storage = storage;
        this.network = network;
        Applier applier =
                new Applier(Stream.concat(Stream.of(book), machines.stream()).toList(), storage.folder());
        proposer = new Proposer(network.runId(), applier, options, new Pacer(threads), this::route);
        replica = new Replica(storage, applier, this::applied, options.snapshotThresholdBytes());
        reserve = new DiskReserve(storage, options.segmentBytes(), threads);
        transfer = new SnapshotTransfer(network, storage, threads);
        Engine.Factory engines = switch (options.engine()) {
            case RAFT -> RaftEngine.factory(storage, replica, network, transfer, threads, options);
            case ZAB -> ZabEngine.factory(storage, replica, network, transfer, threads, options);
        };
        supervisor = new Supervisor(storage, replica, engines, threads, this::engineChanged, this::engineApplied);
        founding = new Founding(network, storage, threads, supervisor::start);
        view = new View(network, storage, supervisor, reserve, transfer, founding, book, options);
        forwarding = new Forwarding(network, supervisor, reserve);
        inSync = new InSync(network, view, replica::appliedCommands);
        links = new MemberLinks(network, view);
        succession = new Succession(network, view, inSync);
        membership = new Membership(network, view, succession, inSync, book, proposer, threads);
        changes = new Changes(network, view, membership, succession, threads);
        reads = new Reads(network, view, supervisor, replica, membership, storage, options.writeTimeout());
        questions = new LeaderQuestions(network, view);
    }

    private void start() throws IOException {
        replica.recover();
        reserve.topUp();
        network.listen(new Peers());
        if (network.isStandalone() || !network.clusterId().isEmpty()) supervisor.start();
        tick();
        threads.everyTick(this::tick);
        if (network.isStandalone()) settled.join();
    }

    @Override
    public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> machine, ByteString command) {
        return propose(machine, command, false, 0);
    }

    @Override
    public <R> CompletableFuture<Outcome<R>> proposeEverywhere(StateMachine<R> machine, ByteString command) {
        if (network.isStandalone()) return propose(machine, command);
        return propose(machine, command, true, 0)
                .thenCompose(outcome -> outcome instanceof Outcome.Applied
                        ? inSync.everywhere(replica.appliedCommands()).thenApply(done -> outcome)
                        : CompletableFuture.completedFuture(outcome));
    }

    private <R> CompletableFuture<Outcome<R>> propose(
            StateMachine<R> machine, ByteString command, boolean everywhere, long epoch) {
        String refusal = view.refusal();
        if (refusal == null) refusal = view.refusalOfFormat(machine.format(command));
        if (refusal != null)
            return CompletableFuture.completedFuture(new Outcome.Refused<>(closed.get() ? CLOSING : refusal));
        return proposer.propose(machine, command, everywhere, epoch);
    }

    @Override
    public boolean isBehind() {
        return inSync.isBehind();
    }

    @Override
    public <R> CompletableFuture<Outcome<R>> proposeInEpoch(StateMachine<R> machine, ByteString command, long epoch) {
        return propose(machine, command, false, epoch);
    }

    @Override
    public CompletableFuture<Outcome<Long>> catchUp() {
        return closed.get() ? CompletableFuture.completedFuture(new Outcome.Refused<>(CLOSING)) : reads.catchUp();
    }

    @Override
    public Leadership leadership() {
        Supervisor.Leadership now = supervisor.leadership();
        String leader = now.leader();
        return new Leadership(
                leader != null && network.isUp(leader) ? NodeId.parse(leader) : null,
                now.epoch(),
                network.self().equals(leader));
    }

    @Override
    public void onLeadershipChange(Runnable listener) {
        leadershipListeners.add(listener);
    }

    @Override
    public void serveAsLeader(StateMachine<?> machine, LeaderDuty duty) {
        questions.serve(machine.id(), duty);
    }

    @Override
    public CompletableFuture<ByteString> askLeader(StateMachine<?> machine, ByteString question) {
        return questions.ask(machine.id(), question);
    }

    /** For a node that is starting. Blocks until it is in sync, or has found that it cannot be now. */
    public void awaitCatchUp() throws InterruptedException {
        long started = System.nanoTime();
        while (isBehind()
                && System.nanoTime() - started < view.patienceAtStart().toNanos()) Thread.sleep(20);
    }

    /** Why a write would fail now, in words for the operator; empty if it should succeed. Never blocks. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(closed.get() ? CLOSING : view.obstacle());
    }

    /** Never blocks. */
    public LogStatus status() {
        return view.status(replica.appliedCommands(), isBehind(), obstacle().orElse(null));
    }

    /**
     * Makes the node at the address a learner and, once it has caught up, a voter. Like the other changes it works
     * through any node, never blocks, always completes normally, and gives a sentence for the operator.
     */
    public CompletableFuture<Outcome<String>> add(NodeAddress address) {
        return changes.ask(Change.newBuilder().setAddAddress(address.toString()).build());
    }

    /** Makes the node at the address a learner for good, or until it is {@linkplain #add added}. Refused for a voter. */
    public CompletableFuture<Outcome<String>> addObserver(NodeAddress address) {
        return changes.ask(
                Change.newBuilder().setObserverAddress(address.toString()).build());
    }

    /** Refused if the voters that remain and are up would be no majority. */
    public CompletableFuture<Outcome<String>> remove(NodeId node) {
        return changes.ask(Change.newBuilder().setRemoveNodeId(node.toString()).build());
    }

    public CompletableFuture<Outcome<String>> transferLeadership(NodeId voter) {
        return changes.ask(Change.newBuilder().setLeaderNodeId(voter.toString()).build());
    }

    /** If this node leads and another can, makes that one lead. Blocks for two seconds at most. */
    public void handOver() {
        succession.handOver();
    }

    /**
     * Writes this node's state while writes go on, and leaves the stream open. Blocks. It works without a majority too,
     * and the summary then says that the backup may not be current.
     */
    public Backup.Summary saveBackup(OutputStream out) throws IOException {
        boolean current =
                network.isStandalone() || propose(book, ByteString.EMPTY).join() instanceof Outcome.Applied;
        return Backup.write(out, replica.capture(), current);
    }

    private void route(Batch batch, Consumer<Rejection> rejected) {
        forwarding.send(batch, rejected);
    }

    private void applied(Batch batch, @Nullable List<Object> results) {
        if (batch.getEverywhere()) inSync.report();
        proposer.applied(batch, results);
    }

    private void engineChanged() {
        if (!failsPending()) proposer.resend();
        inSync.tick();
        if (supervisor.failure() != null || view.leader() != null) settled.complete(true);
        reads.tick();
        leadershipListeners.forEach(Runnable::run);
    }

    private void engineApplied() {
        reads.applied();
    }

    private boolean failsPending() {
        view.refresh();
        String refusal = view.refusalOfPending();
        if (refusal != null) proposer.failAll(refusal);
        return refusal != null;
    }

    private void tick() {
        if (!failsPending()) proposer.tick();
        supervisor.tick();
        reserve.topUpSoon();
        if (network.isStandalone()) return;
        founding.tick();
        inSync.tick();
        reads.tick();
        links.tick();
        membership.tick();
        transfer.tick();
    }

    /** Hands over the leadership, lets pending writes finish, then stops. Blocks. */
    @Override
    public void close() {
        if (!closed.compareAndSet(false, true)) return;
        handOver();
        proposer.close(CLOSING).join();
        inSync.drain();
        reads.refuseAll(CLOSING);
        network.close();
        supervisor.stop();
        threads.stop();
        transfer.close();
        try {
            storage.close();
        } catch (IOException e) {
            logger.warn("Cannot close the log in {}: {}", storage.folder(), StorageException.describe(e));
        }
    }

    private final class Peers implements PeerListener {
        @Override
        public void up(Peer peer) {
            view.noteFormat(peer);
            inSync.setDead(peer.id().toString(), false);
            if (!failsPending() && peer.id().toString().equals(view.leader())) proposer.resend();
            leadershipListeners.forEach(Runnable::run);
        }

        @Override
        public void down(Peer peer) {
            failsPending();
            leadershipListeners.forEach(Runnable::run);
        }

        @Override
        public void dead(Peer peer) {
            String id = peer.id().toString();
            inSync.setDead(id, true);
            supervisor.nodeDied(id, view.votersUp());
        }
    }
}
