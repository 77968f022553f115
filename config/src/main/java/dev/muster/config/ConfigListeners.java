package dev.muster.config;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** Tells listeners when the content that they are served changes. Any thread. */
public final class ConfigListeners {
    public interface Listener {
        /** Called once the store shows the change, on the writer's thread; must not block. */
        void changed();

        /** This and the tag choose the variant that the listener is served. */
        default String ip() {
            return "";
        }

        default String tag() {
            return "";
        }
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

    /** A store calls this once it shows {@code after}. Only those who would now be served other content are told. */
    public void changed(Versions before, Versions after) {
        ConfigKey key = after.key();
        for (Listener listener : listeners.getOrDefault(key, Set.of())) {
            String ip = listener.ip();
            String tag = listener.tag();
            if (differ(before.servedTo(ip, tag), after.servedTo(ip, tag))) listener.changed();
        }
        if (differ(before.formal(), after.formal())) {
            for (Observer observer : observers) observer.changed(key, Change.Kind.of(before.formal(), after.formal()));
        }
    }

    private static boolean differ(@Nullable Config one, @Nullable Config other) {
        return !Config.md5OrEmpty(one).equals(Config.md5OrEmpty(other));
    }
}
