package dev.muster.consensus.zab;

import dev.muster.consensus.zab.wire.Packet;

/** Mistakes that implementations of ZAB have made. They are planted around the production classes, in a node's disk and packets. */
enum Planted {
    NONE,
    /** An append is reported durable before it is. */
    ACKNOWLEDGE_BEFORE_SYNC,
    /** The current epoch is stored ahead of the history that it vouches for. */
    EPOCH_BEFORE_HISTORY,
    /** A follower counts toward the majority before its current epoch is stored. */
    ACKNOWLEDGE_BEFORE_EPOCH,
    /** The accepted epoch is kept in memory only. */
    FORGET_PROMISE,
    /** A follower keeps what only a dead leader held. */
    SKIP_TRUNCATION,
    /** Committed entries are read from a log that is still to be truncated. */
    APPLY_STALE_TAIL,
    /** The election and discovery take every history for as recent as any other. */
    IGNORE_ZXID;

    Packet tamperWith(Packet packet, SimNode receiver) {
        if (this == NONE) return packet;
        Packet.Builder changed = packet.toBuilder();
        if (this == ACKNOWLEDGE_BEFORE_EPOCH && packet.hasAck())
            changed.getAckBuilder().setAdopted(true);
        if (this == SKIP_TRUNCATION && packet.getSync().hasSharedIndex())
            changed.getSyncBuilder().setSharedIndex(receiver.disk.last());
        if (this == IGNORE_ZXID && packet.hasBallot())
            changed.getBallotBuilder().setRecency(receiver.recency());
        if (this == IGNORE_ZXID && packet.hasAckEpoch())
            changed.getAckEpochBuilder().getRecencyBuilder().clearCurrentEpoch();
        return changed.build();
    }
}
