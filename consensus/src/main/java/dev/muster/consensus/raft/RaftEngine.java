package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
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
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Raft, by SOFAJRaft. */
public final class RaftEngine implements Engine {
    public static final String NAME = "raft";

    static {
        // JRaft sizes its pools for hundreds of groups, and reads these once, as its classes load.
        Map.of(
                        "jraft.closure.threadpool.size.min", "0",
                        "jraft.internal.closure.threadpool.size.min", "0",
                        "jraft.rpc.closure.threadpool.size.min", "0",
                        "jraft.append.entries.threads.send", "1",
                        "jraft.timer.global_election_timer_workers", "1",
                        "jraft.timer.global_vote_timer_workers", "1",
                        "jraft.timer.global_step_down_timer_workers", "1",
                        // Pooled buffers would keep the size of the largest entry for ever.
                        "jraft.recyclers.maxCapacityPerThread", "0",
                        // Protobuf warns of JRaft's old generated parsers; they only see authenticated peers' bytes.
                        "com.google.protobuf.use_unsafe_pre22_gencode", "true")
                .forEach(System.getProperties()::putIfAbsent);
    }

    private final NodeImpl node;

    private RaftEngine(NodeImpl node) {
        this.node = node;
    }

    public static RaftEngine start(
            Storage storage, Replica replica, LogOptions options, Executor background, Events events)
            throws IOException {
        PeerId self = Codec.peer(storage.state().get().getNodeId());
        Attempts attempts = new Attempts(events);
        NodeImpl node = new NodeImpl("muster", self);
        NodeOptions settings = settings(options);
        settings.setInitialConf(new Configuration(List.of(self)));
        settings.setFsm(new RaftMachine(node, replica, background, attempts));
        settings.setServiceFactory(new Services(
                new RaftLog(storage, attempts), new RaftSnapshots(storage), new RaftVote(storage.state(), attempts)));
        NodeManager.getInstance().addAddress(self.getEndpoint());
        RaftEngine engine = new RaftEngine(node);
        if (!node.init(settings)) {
            engine.stop();
            throw new IOException("Raft did not start");
        }
        return engine;
    }

    private static NodeOptions settings(LogOptions options) {
        NodeOptions settings = new NodeOptions();
        settings.setElectionTimeoutMs((int) options.electionTimeout().toMillis());
        settings.setSnapshotUri("unused, but without one JRaft takes no snapshots");
        settings.setSnapshotIntervalSecs(0);
        settings.setDisableCli(true);
        settings.setSharedElectionTimer(true);
        settings.setSharedVoteTimer(true);
        settings.setSharedStepDownTimer(true);
        settings.setSharedSnapshotTimer(true);
        settings.setTimerPoolSize(1);
        settings.setRpcProcessorThreadPoolSize(2);
        settings.getRaftOptions().setMaxElectionDelayMs(300);
        settings.getRaftOptions().setDisruptorBufferSize(2048);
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
    public void stop() {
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
