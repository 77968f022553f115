package dev.muster.config;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** Tells listeners when the content of a config or its variants change. Any thread. */
public final class ConfigListeners {
    public interface Listener {
        /** Called once the store shows the change, on the writer's thread; must not block. */
        void changed();
    }

    /** Hears of every key, but only of the content of formal versions. */
    public interface Observer {
        /** Called as {@link Listener#changed} is. */
        void changed(ConfigKey key, Change.Kind kind);
    }

    private final Map<ConfigKey, Set<Listener>> listeners = new ConcurrentHashMap<>();
    private final Set<Observer> observers = new CopyOnWriteArraySet<>();

    /** Observe before reading the store, and no change is missed. Meant for a few observers that stay. */
    public void observe(Observer observer) {
        observers.add(observer);
    }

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

    /** Who listens to what. The view is live, and must not be changed. */
    public Map<ConfigKey, Set<Listener>> byKey() {
        return Collections.unmodifiableMap(listeners);
    }

    /** A store calls this once it shows {@code after}. Nobody is told unless some client would be served other content. */
    public void changed(Versions before, Versions after) {
        ConfigKey key = after.key();
        boolean formal = !Config.md5OrEmpty(before.formal()).equals(Config.md5OrEmpty(after.formal()));
        if (formal || !sameVariants(before.grays(), after.grays())) {
            listeners.getOrDefault(key, Set.of()).forEach(Listener::changed);
        }
        if (formal) {
            for (Observer observer : observers) observer.changed(key, Change.Kind.of(before.formal(), after.formal()));
        }
    }

    private static boolean sameVariants(List<Config> before, List<Config> after) {
        if (before.size() != after.size()) return false;
        for (int i = 0; i < before.size(); i++) {
            Config one = before.get(i);
            Config other = after.get(i);
            if (!one.md5().equals(other.md5()) || !Objects.equals(one.gray(), other.gray())) return false;
        }
        return true;
    }
}
