package dev.muster.naming.distro;

import dev.muster.naming.format.Gossip;
import org.jspecify.annotations.Nullable;

/** The conversation with one run of a peer, for as long as it is up. */
final class Partner {
    final long node;
    final long run;
    final RepairIntake intake = new RepairIntake();
    final ClockLag lag = new ClockLag();
    /** Null while nothing is heard from it. */
    @Nullable
    Origin origin;
    /** The repair that it has asked of this node. */
    @Nullable
    RepairFeed feed;

    boolean serving;
    boolean draining;
    long heardMs;
    long receivedSequence;
    long sentSequence;
    Gossip.Message.Builder waiting = Gossip.Message.newBuilder();
    int waitingBytes;

    Partner(long node, long run, long nowMs) {
        this.node = node;
        this.run = run;
        this.heardMs = nowMs;
    }
}
