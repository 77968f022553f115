package dev.muster.naming.distro;

import java.util.BitSet;

/** How far this node is with fetching from one peer what the digests show it to lack. */
final class RepairIntake {
    static final long NOT_DIFFERING = Long.MAX_VALUE;

    /** The repair under way, or zero. */
    int id;
    /** When that repair last moved. */
    long progressMs;
    /** A repair has finished, or none was needed. */
    boolean synced;

    long differingSinceMs = NOT_DIFFERING;
    /** The lease shards that differed in the last digest. Once may be a third node's change on its way. */
    final BitSet suspects = new BitSet();

    RepairIntake() {
        restart();
    }

    /** Messages were lost, so the repair under way is incomplete and every difference is to be believed. */
    void restart() {
        id = 0;
        suspects.set(0, Shards.COUNT);
    }
}
