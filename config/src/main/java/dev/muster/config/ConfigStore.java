package dev.muster.config;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The truth for configuration. Any thread; only {@link #dump} blocks. A write's future completes once the write is durable
 * and {@link #index} shows it on every node that is in sync. It fails with {@link ConfigRefusedException} if the request is
 * at fault, and otherwise with {@link dev.muster.consensus.WriteFailedException}.
 */
public interface ConfigStore {
    /** What this node serves now. Costs no more than reading a field. */
    ConfigIndex index();

    /** Whether {@link #index} may lack a write that was acknowledged. Cheap. Ask first and read afterwards. */
    boolean isBehind();

    /** Whether this node knows, from memory, that the key had a version with this md5. Asked only while it is behind. */
    boolean remembers(ConfigKey key, String md5);

    /** Whether this node knows of a write to the key that {@link #index} does not show. Asked only while it is behind. */
    default boolean lacksLatest(ConfigKey key) {
        return false;
    }

    /**
     * Writes the formal version or one variant, with its history entry, and leaves the others alone. Completes with false,
     * having changed nothing, if the expected md5 does not match. Refuses what {@link ConfigIndex#checkRoom} refuses.
     */
    CompletableFuture<Boolean> publish(Publication publication);

    /**
     * Writes formal versions under distinct keys, all or none, and completes with the keys that existed already, in the
     * order given. Expected md5s are ignored. A store may write a very large batch in parts, having looked for clashes
     * first; if a later part fails, the message says how many configs were written.
     */
    CompletableFuture<List<ConfigKey>> publishAll(List<Publication> publications, ClashPolicy policy);

    /** Removes the variants and then the formal version, each with a history entry. Removing nothing succeeds. */
    CompletableFuture<?> remove(ConfigKey key, Author author);

    /** Removing a variant that does not exist succeeds. */
    CompletableFuture<?> removeGray(ConfigKey key, String grayName, Author author);

    /** Newest first, the changes of variants included. */
    CompletableFuture<HistoryPage> history(ConfigKey key, long skip, int limit);

    CompletableFuture<Optional<Change>> change(ConfigKey key, long id);

    /** Completes with false, having changed nothing, if the id is taken. */
    CompletableFuture<Boolean> createNamespace(Namespace namespace);

    /** Completes with false, having changed nothing, if there is no such namespace. */
    CompletableFuture<Boolean> updateNamespace(Namespace namespace);

    /** Leaves the namespace's configs as they are. Removing one that does not exist succeeds. */
    CompletableFuture<?> removeNamespace(String id);

    CompletableFuture<?> setCapacity(Capacity capacity);

    /**
     * Hands everything to {@code sink}: namespaces, capacities, and then one {@link Dossier} for each key that has a version
     * or a history. Blocks, so call it on a worker; the sink may block too. What the sink throws ends the dump.
     */
    void dump(Consumer<Item> sink);

    /**
     * Makes each item true of this store, whatever the capacities say. A key gets exactly the versions of its dossier,
     * with their authors and times but with this store's ids, and the changes of {@link Dossier#historyAfter}; the load
     * itself is no change in the history. Not atomic, but safe to repeat after any failure.
     */
    CompletableFuture<?> load(List<Item> items);

    /** Compares what this node serves with the truth, and mends it. The default suits a store whose memory is the truth. */
    default CompletableFuture<?> reload() {
        return CompletableFuture.completedFuture(true);
    }

    /**
     * The formal version. Throws {@link UnsureException} instead of returning null if this node may be behind, and instead
     * of a version that it knows to be an old one.
     */
    default @Nullable Config get(ConfigKey key) {
        return get(key, "", "");
    }

    /** As {@link #get(ConfigKey)}, but the version that {@link ConfigIndex#servedTo} chooses. */
    default @Nullable Config get(ConfigKey key, String ip, String tag) {
        boolean behind = isBehind();
        if (behind && lacksLatest(key)) throw new UnsureException();
        Config config = index().servedTo(key, ip, tag);
        if (config == null && behind) throw new UnsureException();
        return config;
    }

    /** All versions of the key. Throws {@link UnsureException} instead of ones that this node knows to be old. */
    default Versions versions(ConfigKey key) {
        if (isBehind() && lacksLatest(key)) throw new UnsureException();
        return index().versions(key);
    }

    /**
     * How a listener stands that holds {@code md5}, which is empty for nothing. A node that may be behind calls outdated only
     * a version that it knows to be earlier than one that it would serve, so that it never takes a client back in time.
     */
    default Standing standing(ConfigKey key, String ip, String tag, String md5) {
        boolean behind = isBehind();
        if (md5.equals(Config.md5OrEmpty(index().servedTo(key, ip, tag)))) return Standing.CURRENT;
        return !behind || (!lacksLatest(key) && (md5.isEmpty() || remembers(key, md5)))
                ? Standing.OUTDATED
                : Standing.UNKNOWN;
    }

    enum Standing {
        /** It holds what {@link #index} shows. */
        CURRENT,
        /** It should read the config again now. */
        OUTDATED,
        /** It holds something else, and this node can tell more once it is no longer behind. */
        UNKNOWN
    }

    record HistoryPage(int total, List<Change> changes) {}
}
