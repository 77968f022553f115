package dev.muster.config;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The truth for configuration. Any thread; never blocks. A write's future completes once the write is durable and
 * {@link #get} shows it on every node that is in sync, or fails with {@link dev.muster.consensus.WriteFailedException}.
 */
public interface ConfigStore {
    /** Reads memory only. Throws {@link UnsureException} instead of returning null if this node may be behind. */
    @Nullable
    Config get(ConfigKey key);

    /** Completes with false, having changed nothing, if the expected md5 does not match. */
    CompletableFuture<Boolean> publish(Publication publication);

    /** Removing a config that does not exist succeeds. */
    CompletableFuture<?> remove(ConfigKey key, Author author);

    /** Newest first. */
    CompletableFuture<HistoryPage> history(ConfigKey key, long skip, int limit);

    CompletableFuture<Optional<Change>> change(ConfigKey key, long id);

    /**
     * Whether a listener that holds {@code md5}, which is empty for nothing, should read the config again. A node that may be
     * behind says so only of a version that it knows to be an earlier one, so that it never takes a client back in time.
     */
    boolean isOutdated(ConfigKey key, String md5);

    record HistoryPage(int total, List<Change> changes) {}
}
