package dev.muster.consensus.zab;

import dev.muster.consensus.store.Entry;
import java.time.Duration;

/**
 * The protocol's timeout and bounds.
 *
 * @param timeoutMs the silence after which a follower gives up its leader, and a leader a follower
 * @param packetBytes a packet takes no more proposals once it has this much
 * @param windowBytes a follower is sent no more proposals while it has yet to acknowledge this much
 * @param cacheBytes how much of the durable history stays in memory, for followers that are slightly behind
 * @param unsyncedBytes a leader whose own disk is this far behind takes no more proposals
 */
record Limits(long timeoutMs, int packetBytes, int windowBytes, int cacheBytes, int unsyncedBytes) {
    private static final int ENTRY_OVERHEAD_BYTES = 128;

    static Limits of(Duration electionTimeout) {
        return new Limits(electionTimeout.toMillis(), 512 << 10, 8 << 20, 1 << 20, 64 << 20);
    }

    /** How often heartbeats and ballots are sent. */
    long tickMs() {
        return Math.min(100, timeoutMs / 10);
    }

    /** What an entry counts for in these bounds. */
    static int bytes(Entry entry) {
        return entry.data().size() + ENTRY_OVERHEAD_BYTES;
    }
}
