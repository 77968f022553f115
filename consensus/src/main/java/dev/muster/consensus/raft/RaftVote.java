package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import dev.muster.consensus.store.StateFile;

/** JRaft's view of the state file. Its own storage makes a new file for each vote, which a full disk would stop. */
record RaftVote(StateFile file, Attempts attempts) implements RaftMetaStorage {
    @Override
    public boolean init(RaftMetaStorageOptions options) {
        return true;
    }

    @Override
    public void shutdown() {}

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
        return attempts.succeeds(
                () -> file.update(state -> state.setTerm(term).setVotedFor(peer.isEmpty() ? "" : peer.getIp())));
    }
}
