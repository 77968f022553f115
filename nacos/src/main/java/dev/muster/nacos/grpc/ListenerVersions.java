package dev.muster.nacos.grpc;

import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.wire.ConfigWatcher;
import io.vertx.core.Context;
import java.util.HashMap;
import java.util.Map;

/**
 * Compares what one event loop's listeners hold with what they would be served. A node that is behind cannot always tell
 * which is later. It looks at those listeners again once it is in sync, because the SDK would not ask for three minutes.
 */
final class ListenerVersions {
    private static final long RETRY_MS = 200;

    private final Context context;
    private final ConfigStore store;
    private Map<ConfigWatcher, ConfigKey> undecided = new HashMap<>();
    private boolean waiting;

    ListenerVersions(Context context, ConfigStore store) {
        this.context = context;
        this.store = store;
    }

    boolean isOutdated(ConfigKey key, ConfigWatcher watcher) {
        ConfigStore.Standing standing = store.standing(key, watcher.ip(), watcher.tag(), watcher.md5());
        if (standing != ConfigStore.Standing.UNKNOWN) return standing == ConfigStore.Standing.OUTDATED;
        undecided.put(watcher, key);
        retrySoon();
        return false;
    }

    void forget(ConfigWatcher watcher) {
        undecided.remove(watcher);
    }

    private void retrySoon() {
        if (waiting || undecided.isEmpty()) return;
        waiting = true;
        context.owner().setTimer(RETRY_MS, timer -> {
            waiting = false;
            if (store.isBehind()) retrySoon();
            else decide();
        });
    }

    private void decide() {
        Map<ConfigWatcher, ConfigKey> due = undecided;
        undecided = new HashMap<>();
        due.forEach((watcher, key) -> {
            if (isOutdated(key, watcher)) watcher.changed();
        });
    }
}
