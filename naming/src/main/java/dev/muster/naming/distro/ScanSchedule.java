package dev.muster.naming.distro;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * When each shard is next to be scanned. Scanning in place of an index or a timer for each instance keeps instances
 * small; a budget for each tick keeps a large registry from stalling the node.
 */
final class ScanSchedule {
    static final long NEVER = Long.MAX_VALUE;
    private static final int RECORDS_PER_TICK = 60_000;

    private final long[] dueMs = new long[Shards.COUNT];
    private long earliestMs = NEVER;
    private int budget = RECORDS_PER_TICK;
    private int cursor;

    ScanSchedule() {
        Arrays.fill(dueMs, NEVER);
    }

    void dueBy(int shard, long timeMs) {
        dueMs[shard] = Math.min(dueMs[shard], timeMs);
        earliestMs = Math.min(earliestMs, timeMs);
    }

    void tick() {
        budget = RECORDS_PER_TICK;
    }

    /** The scan is given a shard, returns how many records it looked at, and says anew when the shard is due. */
    void run(long nowMs, IntUnaryOperator scan) {
        if (earliestMs > nowMs || budget <= 0) return;
        for (int i = 0; i < Shards.COUNT && budget > 0; i++) {
            cursor = (cursor + 1) % Shards.COUNT;
            if (dueMs[cursor] <= nowMs) {
                dueMs[cursor] = NEVER;
                budget -= 1 + scan.applyAsInt(cursor);
            }
        }
        earliestMs = NEVER;
        for (long due : dueMs) earliestMs = Math.min(earliestMs, due);
    }
}
