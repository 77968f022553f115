package dev.muster.consensus.zab;

import dev.muster.consensus.store.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    static long bytes(Collection<Entry> entries) {
        long bytes = 0;
        for (Entry entry : entries) bytes += bytes(entry);
        return bytes;
    }

    /** Has the entries of a log, or null for one that it lacks. */
    interface Source<E extends Exception> {
        @Nullable
        Entry at(long index) throws E;
    }

    /** A packet's worth of the entries, as far as the source has them. */
    <E extends Exception> List<Entry> packet(long firstIndex, long lastIndex, Source<E> source) throws E {
        List<Entry> entries = new ArrayList<>();
        long bytes = 0;
        for (long index = firstIndex; index <= lastIndex && bytes < packetBytes; index++) {
            Entry entry = source.at(index);
            if (entry == null) break;
            entries.add(entry);
            bytes += bytes(entry);
        }
        return entries;
    }
}
