package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.google.protobuf.ByteString;
import dev.muster.consensus.LogOptions;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Rejection;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.group.Network;
import dev.muster.consensus.group.SnapshotTransfer;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Raft, by SOFAJRaft. */
public final class RaftEngine implements Engine {

    static {
        // JRaft sizes its pools for hundreds of groups, and reads these once, as its classes load.
        Map.of(
                        "jraft.closure.threadpool.size.min", "0",
                        "jraft.internal.closure.threadpool.size.min", "0",
                        "jraft.rpc.closure.threadpool.size.min", "0",
                        "jraft.append.entries.threads.send", "1",
                        // Pooled buffers would keep the size of the largest entry for ever.
                        "jraft.recyclers.maxCapacityPerThread", "0",
                        // Protobuf warns of JRaft's old generated parsers; they only see authenticated peers' bytes.
                        "com.google.protobuf.use_unsafe_pre22_gencode", "true")
                .forEach(System.getProperties()::putIfAbsent);
    }

    private static final long CHANGE_TIMEOUT_SECONDS = 30;

    private final NodeImpl node;
    private final RaftPeers peers;
    private final Indexes indexes;

    private RaftEngine(NodeImpl node, RaftPeers peers, Indexes indexes) {
        this.indexes = indexes;
        this.node = node;
        this.peers = peers;
    }

    /** Registers Raft's channels, so there is one factory for a network. */
    public static Factory factory(
            Storage storage,
            Replica replica,
            Network network,
            SnapshotTransfer transfer,
            Threads threads,
            LogOptions options) {
        RaftPeers peers = new RaftPeers(network, storage, threads);
        return events -> {
            PeerId self = Codec.peer(storage.nodeId());
            Attempts attempts = new Attempts(events);
            NodeImpl node = new NodeImpl("muster" + network.clusterId(), self);
            NodeOptions settings = settings(options, peers);
            settings.setInitialConf(
                    new Configuration(Codec.peers(storage.members().getVotersList())));
            settings.setFsm(new RaftMachine(node, replica, threads, attempts, peers));
            settings.setServiceFactory(new Services(
                    new RaftLog(storage.log(), attempts),
                    new RaftSnapshots(storage, transfer),
                    new RaftVote(storage.state(), attempts)));
            NodeManager.getInstance().addAddress(self.getEndpoint());
            if (!node.init(settings)) {
                stop(node, peers);
                throw new IOException("Raft did not start");
            }
            Elections.startTimerOfLearner(node);
            peers.serve(node);
            return new RaftEngine(node, peers, Indexes.of(node, events::applied));
        };
    }

    private static NodeOptions settings(LogOptions options, RaftPeers peers) {
        NodeOptions settings = new RaftClient.Options(peers);
        settings.setElectionTimeoutMs((int) options.electionTimeout().toMillis());
        settings.setSnapshotUri("unused, but without one JRaft takes no snapshots");
        settings.setSnapshotIntervalSecs(0);
        settings.setDisableCli(true);
        settings.setTimerPoolSize(1);
        settings.setRpcProcessorThreadPoolSize(2);
        settings.getRaftOptions().setMaxElectionDelayMs(300);
        settings.getRaftOptions().setDisruptorBufferSize(2048);
        // With 512 KiB a message, a follower that catches up cannot crowd heartbeats out of the connection.
        settings.getRaftOptions().setMaxReplicatorInflightMsgs(16);
        // The copy has timeouts of its own, for each chunk.
        settings.setRpcInstallSnapshotTimeout((int) TimeUnit.HOURS.toMillis(1));
        return settings;
    }

    /** JRaft's own failure statuses do not say whether the entry was logged, so the proposer's retries cover them. */
    @Override
    public void append(ByteString batch, Consumer<Rejection> rejected) {
        if (!node.isLeader(false)) {
            rejected.accept(new Rejection("no leader has been elected", true));
            return;
        }
        try {
            node.apply(new Task(batch.asReadOnlyByteBuffer(), null));
        } catch (RuntimeException stoppingOrFull) {
            rejected.accept(new Rejection("the leader is busy", true));
        }
    }

    @Override
    public long commitIndex() {
        return indexes.ballots().getLastCommittedIndex();
    }

    @Override
    public long appliedIndex() {
        return indexes.caller().getLastAppliedIndex();
    }

    @Override
    public Members members() {
        Configuration current = node.getCurrentConf();
        return Members.newBuilder()
                .addAllVoters(Codec.nodeIds(current.listPeers()))
                .addAllLearners(Codec.nodeIds(current.listLearners()))
                .build();
    }

    @Override
    public void changeMembers(List<String> voters, List<String> learners) throws IOException {
        Members now = members();
        // JRaft makes no voter of a learner, so the learner leaves first.
        if (now.getLearnersList().stream().anyMatch(voters::contains)) changePeers(now.getVotersList(), learners);
        changePeers(voters, learners);
    }

    private void changePeers(List<String> voters, List<String> learners) throws IOException {
        CompletableFuture<Status> done = new CompletableFuture<>();
        node.changePeers(new Configuration(Codec.peers(voters), Codec.peers(learners)), done::complete);
        // JRaft sees that a new voter has caught up only as it answers an entry, so an idle log needs one. It holds
        // nothing.
        append(ByteString.EMPTY, rejection -> {});
        check(done.completeOnTimeout(
                        new Status(RaftError.ETIMEDOUT, "it timed out"), CHANGE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join());
    }

    @Override
    public void transferLeadership(String voter) throws IOException {
        check(node.transferLeadershipTo(Codec.peer(voter)));
    }

    private static void check(Status status) throws IOException {
        if (!status.isOk()) throw new IOException(status.getErrorMsg());
    }

    @Override
    public void nodeDied(String id, List<String> votersUp, BooleanSupplier over) {
        if (over.getAsBoolean()) return;
        Elections.replaceDeadLeader(
                node,
                id,
                votersUp,
                () -> over.getAsBoolean() || !node.getNodeState().isActive());
    }

    @Override
    public void stop() {
        stop(node, peers);
    }

    private static void stop(NodeImpl node, RaftPeers peers) {
        peers.serve(null);
        node.shutdown();
        try {
            node.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        NodeManager.getInstance().removeAddress(node.getServerId().getEndpoint());
    }

    private record Services(LogStorage log, SnapshotStorage snapshots, RaftMetaStorage vote)
            implements JRaftServiceFactory {
        @Override
        public LogStorage createLogStorage(String uri, RaftOptions options) {
            return log;
        }

        @Override
        public SnapshotStorage createSnapshotStorage(NodeOptions options) {
            return snapshots;
        }

        @Override
        public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions options) {
            return vote;
        }

        /** Only JRaft's own log storage uses a codec. */
        @Override
        public @Nullable LogEntryCodecFactory createLogEntryCodecFactory() {
            return null;
        }
    }
}
