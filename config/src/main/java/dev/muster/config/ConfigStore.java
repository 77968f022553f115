package dev.muster.config;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The truth for configuration. Any thread; never blocks. A write's future completes once the write is durable and
 * {@link #get} shows it, or fails with {@link dev.muster.consensus.WriteFailedException}.
 */
public interface ConfigStore {
    /** Reads memory only. */
    @Nullable
    Config get(ConfigKey key);

    /** Completes with false, having changed nothing, if the expected md5 does not match. */
    CompletableFuture<Boolean> publish(Publication publication);

    /** Removing a config that does not exist succeeds. */
    CompletableFuture<?> remove(ConfigKey key, Author author);

    /** Newest first. */
    CompletableFuture<HistoryPage> history(ConfigKey key, long skip, int limit);

    CompletableFuture<Optional<Change>> change(ConfigKey key, long id);

    /** The md5 that a client holding the current version has: empty if there is no such config. */
    default String md5(ConfigKey key) {
        Config config = get(key);
        return config == null ? "" : config.md5();
    }

    record HistoryPage(int total, List<Change> changes) {}
}
