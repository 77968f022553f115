package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.proto.SnapshotHeader;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Hands what JRaft commits to the replica. Everything here runs on JRaft's applying thread. */
final class RaftMachine extends StateMachineAdapter {
    private final Node node;
    private final Replica replica;
    private final Executor background;
    private final Attempts attempts;
    private final RaftPeers peers;
    private final AtomicBoolean snapshotting = new AtomicBoolean();
    private long term;
    private boolean leading;

    RaftMachine(Node node, Replica replica, Executor background, Attempts attempts, RaftPeers peers) {
        this.peers = peers;
        this.node = node;
        this.replica = replica;
        this.background = background;
        this.attempts = attempts;
    }

    @Override
    public void onApply(Iterator entries) {
        for (; entries.hasNext(); entries.next()) {
            if (leading) peers.announceCommit(term, entries.getIndex(), entries.getTerm());
            ByteString batch = UnsafeByteOperations.unsafeWrap(entries.getData());
            if (!attempts.succeeds(() -> replica.apply(entries.getIndex(), entries.getTerm(), batch))) {
                entries.setErrorAndRollback(1, new Status(RaftError.ESTATEMACHINE, "cannot apply"));
                return;
            }
        }
        // From another thread: JRaft queues the request for this one, and blocks if that queue is full.
        if (replica.snapshotIsDue() && snapshotting.compareAndSet(false, true)) {
            background.execute(() -> node.snapshot(status -> snapshotting.set(false)));
        }
    }

    @Override
    public void onSnapshotSave(SnapshotWriter writer, Closure done) {
        // Any status but EIO, which would fail the node: the log still holds everything.
        Status notSaved = new Status(RaftError.EAGAIN, "not saved");
        SnapshotHeader header = Codec.header(writer.getCurrentMeta());
        boolean begun = header.getIndex() >= replica.appliedIndex()
                && attempts.succeeds(() -> {
                    BooleanSupplier save = replica.captureSnapshot(header);
                    background.execute(() -> done.run(save.getAsBoolean() ? Status.OK() : notSaved));
                });
        if (!begun) done.run(notSaved);
    }

    @Override
    public boolean onSnapshotLoad(SnapshotReader reader) {
        return attempts.succeeds(replica::loadSnapshot);
    }

    @Override
    public void onLeaderStart(long leaderTerm) {
        term = leaderTerm;
        leading = true;
        attempts.events().leaderChanged(node.getNodeId().getPeerId().getIp(), term);
    }

    @Override
    public void onLeaderStop(Status status) {
        leading = false;
        attempts.events().leaderChanged(null, term);
    }

    @Override
    public void onStartFollowing(LeaderChangeContext context) {
        term = context.getTerm();
        attempts.events().leaderChanged(context.getLeaderId().getIp(), term);
    }

    @Override
    public void onStopFollowing(LeaderChangeContext context) {
        attempts.events().leaderChanged(null, term);
    }

    @Override
    public void onError(RaftException error) {
        attempts.events().failed(new IOException(error.getStatus().getErrorMsg(), error));
    }
}
