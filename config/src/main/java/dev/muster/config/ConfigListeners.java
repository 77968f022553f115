package dev.muster.config;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells listeners when the content of a config changes. Any thread. */
public final class ConfigListeners {
    public interface Listener {
        /** Called once the store shows the change, on the writer's thread; must not block. */
        void changed();
    }

    private final Map<ConfigKey, Set<Listener>> listeners = new ConcurrentHashMap<>();

    /** Listen before comparing with the store, and no change is missed. */
    public void add(ConfigKey key, Listener listener) {
        listeners.compute(key, (same, known) -> {
            Set<Listener> set = known != null ? known : ConcurrentHashMap.newKeySet(1);
            set.add(listener);
            return set;
        });
    }

    public void remove(ConfigKey key, Listener listener) {
        listeners.computeIfPresent(key, (same, set) -> {
            set.remove(listener);
            return set.isEmpty() ? null : set;
        });
    }

    public void changed(ConfigKey key) {
        listeners.getOrDefault(key, Set.of()).forEach(Listener::changed);
    }
}
