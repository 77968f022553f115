package dev.muster.nacos.http.archive;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Resources;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the configs that a request names by their ids. Walks all configs, so not on an event loop. */
final class Selection {
    private static final int MAX_IDS = 100_000;

    private Selection() {}

    /** What this node serves, unless that may lack something: an export would be silently incomplete. */
    static ConfigIndex current(ConfigStore store) {
        if (store.isBehind()) {
            throw Fault.UNAVAILABLE.because(
                    "this node is out of touch with its cluster or database, and may lack configs; try another");
        }
        return store.index();
    }

    /** The parameter {@code ids}, split by commas. */
    static Set<Long> ids(Fields fields) {
        String[] parts = fields.text("ids").split(",", MAX_IDS + 1);
        if (parts.length > MAX_IDS) throw Fault.TOO_LARGE.because("'ids' may name at most " + MAX_IDS + " configs");
        Set<Long> ids = new LinkedHashSet<>();
        Stream.of(parts)
                .filter(id -> !id.isBlank())
                .forEach(id -> ids.add(new Fields(Map.of("ids", id)).whole("ids", 0, Long.MAX_VALUE)));
        return ids;
    }

    /** Those that exist. One that the caller has no right to refuses the whole request, and is not named. */
    static Map<Long, Map.Entry<ConfigKey, Config>> find(
            ConfigIndex index, Set<Long> ids, Caller caller, Action action) {
        Map<Long, Map.Entry<ConfigKey, Config>> found = new HashMap<>();
        for (Map.Entry<ConfigKey, Config> entry : index.configs().entrySet()) {
            long id = entry.getValue().id();
            if (!ids.contains(id)) continue;
            if (!caller.may(action, Resources.of(entry.getKey())))
                throw Fault.DENIED.because("you have no right to the config with the id " + id);
            found.put(id, entry);
        }
        return found;
    }

    /** In the order of the ids, all of which must exist and be readable. */
    static List<Map.Entry<ConfigKey, Config>> read(ConfigIndex index, List<Long> ids, Caller caller) {
        Map<Long, Map.Entry<ConfigKey, Config>> found = find(index, Set.copyOf(ids), caller, Action.READ);
        return ids.stream()
                .map(id -> {
                    Map.Entry<ConfigKey, Config> entry = found.get(id);
                    if (entry == null) throw Fault.NOT_FOUND.because("no config has the id " + id);
                    return entry;
                })
                .toList();
    }
}
