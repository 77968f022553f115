package dev.muster.config.embedded;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The whole store at one point in the log. Immutable; each change costs logarithmic time.
 *
 * @param slots of the keys that have any history
 * @param spare the key of every spare change, by id, and so oldest first
 * @param lastId the last that a change or a config was given
 */
record ConfigState(
        ConfigIndex index,
        TreePMap<ConfigKey, Slot> slots,
        TreePMap<Long, ConfigKey> spare,
        long lastId,
        long currentBytes,
        long keptBytes,
        long spareBytes) {

    static final ConfigState EMPTY = new ConfigState(ConfigIndex.EMPTY, TreePMap.empty(), TreePMap.empty(), 0, 0, 0, 0);

    Slot slot(ConfigKey key) {
        Slot slot = slots.get(key);
        return slot != null ? slot : Slot.empty(key);
    }

    /** Every key with a version or a history. */
    SortedSet<ConfigKey> keys() {
        SortedSet<ConfigKey> keys = index.keys();
        keys.addAll(slots.keySet());
        return keys;
    }

    /** For a change of namespaces or capacities. */
    ConfigState with(ConfigIndex changed) {
        return new ConfigState(changed, slots, spare, lastId, currentBytes, keptBytes, spareBytes);
    }

    ConfigState withLastId(long id) {
        return new ConfigState(index, slots, spare, id, currentBytes, keptBytes, spareBytes);
    }

    /** Serves {@code next} under that name, or nothing if it is null. The history is left as it is. */
    ConfigState put(ConfigKey key, String grayName, @Nullable Config next) {
        Versions versions = index.versions(key);
        long bytes = currentBytes - Config.bytes(versions.named(grayName)) + Config.bytes(next);
        return new ConfigState(
                index.with(versions.with(grayName, next)), slots, spare, lastId, bytes, keptBytes, spareBytes);
    }

    /** Adds to a key's history, and decides anew which of its changes are kept: none, if the key has no version. */
    ConfigState file(Slot slot, List<Change> added, long timeMs, StoreLimits limits) {
        List<Change> latest = new ArrayList<>(slot.kept());
        latest.addAll(added);
        int keep = index.versions(slot.key()).isEmpty() ? 0 : limits.keptChanges();
        int demoted = Math.max(0, latest.size() - keep);
        long wouldKeep = keptBytes - slot.keptBytes();
        for (Change kept : latest.subList(demoted, latest.size())) wouldKeep += Slot.keptBytes(kept);
        while (wouldKeep > limits.quotaBytes() && demoted < latest.size())
            wouldKeep -= Slot.keptBytes(latest.get(demoted++));
        return replace(slot, latest.subList(demoted, latest.size()), latest.subList(0, demoted))
                .trim(timeMs, limits);
    }

    /** Gives the slot other kept changes, and more spare ones. */
    ConfigState replace(Slot before, List<Change> kept, List<Change> newlySpare) {
        TreePMap<Long, Change> own = before.spare();
        TreePMap<Long, ConfigKey> all = spare;
        long bytes = spareBytes;
        for (Change change : newlySpare) {
            Long id = change.id();
            own = own.plus(id, change);
            all = all.plus(id, before.key());
            bytes += Config.bytes(change.config());
        }
        Slot after = new Slot(before.key(), List.copyOf(kept), own);
        return new ConfigState(
                index,
                slotsWith(after),
                all,
                lastId,
                currentBytes,
                keptBytes - before.keptBytes() + after.keptBytes(),
                bytes);
    }

    private ConfigState trim(long timeMs, StoreLimits limits) {
        ConfigState state = this;
        while (!state.spare.isEmpty()) {
            Map.Entry<Long, ConfigKey> first = state.spare.firstEntry();
            Slot slot = state.slot(first.getValue());
            Change oldest = requireNonNull(slot.spare().get(first.getKey()));
            if (state.spareBytes <= limits.spareHistoryBytes() && timeMs - oldest.timeMs() <= limits.historyMs()) break;
            state = state.without(slot, oldest);
        }
        return state;
    }

    private ConfigState without(Slot slot, Change change) {
        return new ConfigState(
                index,
                slotsWith(new Slot(slot.key(), slot.kept(), slot.spare().minus(change.id()))),
                spare.minus(change.id()),
                lastId,
                currentBytes,
                keptBytes,
                spareBytes - Config.bytes(change.config()));
    }

    private TreePMap<ConfigKey, Slot> slotsWith(Slot slot) {
        return slot.isEmpty() ? slots.minus(slot.key()) : slots.plus(slot.key(), slot);
    }
}
