package dev.muster.consensus.zab;

import dev.muster.consensus.proto.NodeState;

/** A node's two epochs. A change binds the node at once, and is told to others only when it is durable. */
final class Epochs {
    private final Writes writes;
    private long accepted;
    private String promisedTo;
    private long current;
    private long highestSeen;

    Epochs(NodeState state, Writes writes) {
        this.writes = writes;
        accepted = state.getTerm();
        promisedTo = state.getVotedFor();
        current = state.getCurrentEpoch();
    }

    /** The node follows no leader of an earlier epoch. */
    long accepted() {
        return accepted;
    }

    boolean isPromisedTo(String leader) {
        return promisedTo.equals(leader);
    }

    /** The last epoch with whose leader the node has synchronised. */
    long current() {
        return current;
    }

    /** Another node has accepted this epoch, and could not follow a leader of an earlier one. */
    void note(long epoch) {
        highestSeen = Math.max(highestSeen, epoch);
    }

    long next() {
        return Math.max(accepted, highestSeen) + 1;
    }

    /** An epoch is promised once. */
    void promise(long epoch, String leader) {
        if (epoch <= accepted) return;
        accepted = epoch;
        promisedTo = leader;
        writes.begin(new Write.Promise(epoch, leader));
    }

    /** Comes after the writes of the leader's history: a node that showed the epoch without them could win and lose them. */
    void adopt(long epoch) {
        if (epoch == current) return;
        current = epoch;
        writes.begin(new Write.Adopt(epoch));
    }
}
