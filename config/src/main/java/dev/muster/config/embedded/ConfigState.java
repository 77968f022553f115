package dev.muster.config.embedded;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The whole store at one point in the log. Immutable; each change costs logarithmic time.
 *
 * @param spare the key of every spare change, by id, and so oldest first
 */
record ConfigState(
        TreePMap<ConfigKey, Slot> slots,
        TreePMap<Long, ConfigKey> spare,
        long lastChangeId,
        long currentBytes,
        long keptBytes,
        long spareBytes) {

    static ConfigState empty(long lastChangeId) {
        return new ConfigState(TreePMap.empty(), TreePMap.empty(), lastChangeId, 0, 0, 0);
    }

    Slot slot(ConfigKey key) {
        Slot slot = slots.get(key);
        return slot != null ? slot : Slot.empty(key);
    }

    @Nullable
    Config get(ConfigKey key) {
        Slot slot = slots.get(key);
        return slot == null ? null : slot.current();
    }

    /** Makes {@code next} the current version in the slot, or deletes the config if it is null, and records that. */
    ConfigState write(Slot slot, @Nullable Config next, Author author, long timeMs, StoreLimits limits) {
        Config old = slot.current();
        Change.Kind kind = old == null ? Change.Kind.CREATE : next == null ? Change.Kind.DELETE : Change.Kind.UPDATE;
        Change change = new Change(lastChangeId + 1, kind, requireNonNull(old != null ? old : next), author, timeMs);
        List<Change> latest = new ArrayList<>(slot.kept());
        latest.add(change);
        int demoted = next == null ? latest.size() : Math.max(0, latest.size() - limits.keptChanges());
        long wouldKeep = keptBytes - slot.keptBytes();
        for (Change kept : latest.subList(demoted, latest.size())) wouldKeep += Slot.keptBytes(kept);
        while (wouldKeep > limits.quotaBytes() && demoted < latest.size())
            wouldKeep -= Slot.keptBytes(latest.get(demoted++));
        Slot written = new Slot(slot.key(), next, List.copyOf(latest.subList(demoted, latest.size())), slot.spare());
        return replace(slot, written, latest.subList(0, demoted), change.id()).trim(timeMs, limits);
    }

    /** Puts {@code after} in the place of {@code before}, and adds {@code newlySpare} to its spare changes. */
    ConfigState replace(Slot before, Slot after, List<Change> newlySpare, long lastId) {
        TreePMap<Long, Change> own = after.spare();
        TreePMap<Long, ConfigKey> all = spare;
        long bytes = spareBytes;
        for (Change change : newlySpare) {
            Long id = change.id();
            own = own.plus(id, change);
            all = all.plus(id, after.key());
            bytes += Slot.bytes(change.config());
        }
        return new ConfigState(
                slots.plus(after.key(), new Slot(after.key(), after.current(), after.kept(), own)),
                all,
                lastId,
                currentBytes - before.currentBytes() + after.currentBytes(),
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
        Slot rest =
                new Slot(slot.key(), slot.current(), slot.kept(), slot.spare().minus(change.id()));
        return new ConfigState(
                rest.isEmpty() ? slots.minus(slot.key()) : slots.plus(slot.key(), rest),
                spare.minus(change.id()),
                lastChangeId,
                currentBytes,
                keptBytes,
                spareBytes - Slot.bytes(change.config()));
    }
}
