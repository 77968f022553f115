package dev.muster.consensus.zab;

import dev.muster.consensus.store.Entry;
import java.util.List;

/** A change to a node's files. Each is durable before the next is begun, though neighbouring appends may share a sync. */
sealed interface Write {
    record Append(List<Entry> entries) implements Write {}

    record Truncate(long lastKept) implements Write {}

    /** Drops entries that a snapshot covers. */
    record Trim(long firstKept) implements Write {}

    /** Sets the accepted epoch. */
    record Promise(long epoch, String leader) implements Write {}

    /** Sets the current epoch. */
    record Adopt(long epoch) implements Write {}

    /** Puts the leader's snapshot in place of the log, and then calls {@link ZabNode#fetched}. It may come to nothing. */
    record Fetch(String leader, long index) implements Write {}
}
