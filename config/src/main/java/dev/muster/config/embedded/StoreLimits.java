package dev.muster.config.embedded;

import java.time.Duration;

/**
 * What keeps the store, which is held in memory, bounded.
 *
 * @param quotaBytes for the configs; a publish that would grow them past it is refused. Kept changes have as much again,
 *     and past that the config that is written keeps fewer
 * @param keptChanges how many of a config's latest changes are kept for as long as the config exists
 * @param historyMs how long the other, spare, changes are kept
 * @param spareHistoryBytes beyond this the oldest spare changes go early
 */
public record StoreLimits(long quotaBytes, int keptChanges, long historyMs, long spareHistoryBytes) {
    public static final int KEPT_CHANGES = 10;
    public static final Duration HISTORY = Duration.ofDays(30);

    public static StoreLimits of(long quotaBytes, long spareHistoryBytes) {
        return new StoreLimits(quotaBytes, KEPT_CHANGES, HISTORY.toMillis(), spareHistoryBytes);
    }

    StoreLimits withQuotaBytes(long bytes) {
        return new StoreLimits(bytes, keptChanges, historyMs, spareHistoryBytes);
    }
}
