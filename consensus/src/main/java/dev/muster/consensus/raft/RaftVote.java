package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import dev.muster.consensus.store.StateFile;

/** JRaft's view of the state file. Its own storage makes a new file for each vote, which a full disk would stop. */
final class RaftVote implements RaftMetaStorage {
    private final StateFile file;
    private final Attempts attempts;
    private volatile boolean stopped;

    RaftVote(StateFile file, Attempts attempts) {
        this.file = file;
        this.attempts = attempts;
    }

    @Override
    public boolean init(RaftMetaStorageOptions options) {
        return true;
    }

    /** A timer may still be running, and is about to be interrupted, which would close the file under the next engine. */
    @Override
    public void shutdown() {
        stopped = true;
    }

    @Override
    public long getTerm() {
        return file.get().getTerm();
    }

    @Override
    public PeerId getVotedFor() {
        String nodeId = file.get().getVotedFor();
        return nodeId.isEmpty() ? PeerId.emptyPeer() : Codec.peer(nodeId);
    }

    @Override
    public boolean setTerm(long term) {
        return setTermAndVotedFor(term, getVotedFor());
    }

    @Override
    public boolean setVotedFor(PeerId peer) {
        return setTermAndVotedFor(getTerm(), peer);
    }

    @Override
    public boolean setTermAndVotedFor(long term, PeerId peer) {
        return !stopped
                && attempts.succeeds(() ->
                        file.update(state -> state.setTerm(term).setVotedFor(peer.isEmpty() ? "" : peer.getIp())));
    }
}
