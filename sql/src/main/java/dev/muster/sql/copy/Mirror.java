package dev.muster.sql.copy;

import dev.muster.access.accounts.Accounts;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.Versions;
import dev.muster.sql.tables.KeyRows;
import dev.muster.sql.tables.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What this node serves. One thread changes it; any thread reads it, without a lock. */
public final class Mirror {
    /** In the place of a checksum. No rows have it, so it outlasts a restart and the next comparison reads the key. */
    private static final long SUPERSEDED = -1;

    /**
     * All that is known of one key.
     *
     * @param formalSum with {@code variantsSum}, the checksums of the rows that the versions were read from
     */
    record Entry(Versions versions, long formalSum, long variantsSum) {
        long sum(Part part) {
            return part == Part.FORMAL ? formalSum : variantsSum;
        }

        /** With that part as it is in {@code found}. */
        Entry with(Part part, Versions found, long sum) {
            return part == Part.FORMAL
                    ? new Entry(new Versions(versions.key(), found.formal(), versions.grays()), sum, variantsSum)
                    : new Entry(new Versions(versions.key(), versions.formal(), found.grays()), formalSum, sum);
        }
    }

    /** Hears of each change before it is served, and with the mirror's monitor held until it is. */
    interface Journal {
        void entries(List<Entry> changed);

        void catalog(ConfigIndex catalog);

        void accounts(Accounts accounts);
    }

    private final ConfigListeners listeners;
    private final Certainty certainty;
    private final Map<ConfigKey, Long> formalSums = new ConcurrentHashMap<>();
    private final Map<ConfigKey, Long> variantsSums = new ConcurrentHashMap<>();
    private volatile ConfigIndex index = ConfigIndex.EMPTY;
    private volatile @Nullable Accounts accounts;
    private volatile long bytes;
    private @Nullable Journal journal;

    public Mirror(ConfigListeners listeners) {
        this.listeners = listeners;
        certainty = new Certainty(listeners);
    }

    public ConfigIndex index() {
        return index;
    }

    /** Null until they have been read. */
    public @Nullable Accounts accounts() {
        return accounts;
    }

    /** About what the versions take in memory. */
    public long bytes() {
        return bytes;
    }

    public Certainty certainty() {
        return certainty;
    }

    synchronized void keepIn(Journal keeper) {
        journal = keeper;
    }

    Entry entry(ConfigKey key) {
        return new Entry(index.versions(key), formalSums.getOrDefault(key, 0L), variantsSums.getOrDefault(key, 0L));
    }

    /** The keys that have rows. */
    Set<ConfigKey> keys() {
        Set<ConfigKey> keys = new HashSet<>(formalSums.keySet());
        keys.addAll(variantsSums.keySet());
        return keys;
    }

    /** The keys that are not as the database's checksums say. Reading one again needlessly does no harm. */
    List<ConfigKey> differing(Part part, Map<ConfigKey, Long> stored) {
        Map<ConfigKey, Long> held = part == Part.FORMAL ? formalSums : variantsSums;
        List<ConfigKey> keys = new ArrayList<>();
        stored.forEach((key, sum) -> {
            if (!sum.equals(held.get(key))) keys.add(key);
        });
        for (ConfigKey key : held.keySet()) if (!stored.containsKey(key)) keys.add(key);
        // Neighbours make for shorter queries.
        Collections.sort(keys);
        return keys;
    }

    /** @param latest false if the rows are from a server that may lag */
    void take(Part part, Map<ConfigKey, KeyRows> read, boolean latest) {
        List<Entry> changed = new ArrayList<>();
        read.forEach((key, rows) -> {
            Entry held = entry(key);
            long sum = latest || held.sum(part) != SUPERSEDED ? rows.checksum() : SUPERSEDED;
            Entry next = held.with(part, rows.versions(), sum);
            if (!next.equals(held)) changed.add(next);
        });
        if (!changed.isEmpty()) put(changed);
    }

    /** Notes that these keys were written and could not be read. One with nothing to serve needs no note. */
    void supersede(Part part, Set<ConfigKey> keys) {
        List<Entry> changed = keys.stream()
                .map(this::entry)
                .filter(held -> !held.versions.isEmpty() && held.sum(part) != SUPERSEDED)
                .map(held -> held.with(part, held.versions, SUPERSEDED))
                .toList();
        if (!changed.isEmpty()) put(changed);
    }

    boolean isSuperseded(ConfigKey key) {
        return formalSums.getOrDefault(key, 0L) == SUPERSEDED || variantsSums.getOrDefault(key, 0L) == SUPERSEDED;
    }

    /** The keys are distinct. Readers see all of them change at once. */
    void put(List<Entry> changed) {
        ConfigIndex before = index;
        synchronized (this) {
            if (journal != null) journal.entries(changed);
            ConfigIndex after = before;
            long total = bytes;
            for (Entry entry : changed) {
                ConfigKey key = entry.versions.key();
                for (Config old : before.versions(key).all()) {
                    total -= Config.bytes(old);
                    certainty.replaced(key, old.md5());
                }
                for (Config version : entry.versions.all()) total += Config.bytes(version);
                after = after.with(entry.versions);
            }
            bytes = total;
            index = after;
            // Only now, or a superseded version would pass for the latest in between.
            for (Entry entry : changed) {
                keep(formalSums, entry.versions.key(), entry.formalSum);
                keep(variantsSums, entry.versions.key(), entry.variantsSum);
            }
        }
        for (Entry entry : changed) listeners.changed(before.versions(entry.versions.key()), entry.versions);
    }

    synchronized void putCatalog(ConfigIndex catalog) {
        ConfigIndex held = index;
        if (catalog.namespaces().equals(held.namespaces())
                && catalog.capacities().equals(held.capacities())) return;
        if (journal != null) journal.catalog(catalog);
        index = new ConfigIndex(held.configs(), held.grays(), catalog.namespaces(), catalog.capacities());
    }

    synchronized void put(Accounts read) {
        if (read.equals(accounts)) return;
        if (journal != null) journal.accounts(read);
        accounts = read;
    }

    private static void keep(Map<ConfigKey, Long> sums, ConfigKey key, long sum) {
        if (sum == 0) sums.remove(key);
        else sums.put(key, sum);
    }
}
