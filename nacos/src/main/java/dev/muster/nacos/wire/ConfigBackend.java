package dev.muster.nacos.wire;

import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.Publication;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What config requests act on, and the steps that several protocols share. */
public record ConfigBackend(ConfigStore store, ConfigListeners listeners, ConfigJson json) {
    /** The node's settings and wiring call this one. */
    public static ConfigBackend of(ConfigStore store, ConfigListeners listeners) {
        return new ConfigBackend(store, listeners, new ConfigJson());
    }

    /** Like {@link ConfigStore#publish}, but a mismatched md5 fails the future with a {@link Refusal}. */
    public CompletableFuture<?> publish(Publication publication) {
        return store.publish(publication).thenAccept(written -> {
            if (!written) throw Fault.CONFLICT.because("the config no longer has the md5 given in casMd5");
        });
    }

    /** Null if there is no such config. No config has a variant for a tag. */
    public @Nullable Config config(ConfigKey key, String tag) {
        return tag.isEmpty() ? store.get(key) : null;
    }
}
