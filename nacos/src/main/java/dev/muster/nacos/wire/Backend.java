package dev.muster.nacos.wire;

import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.Publication;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import dev.muster.naming.stored.StoredServices;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Everything that requests act on, and the steps that several protocols share. */
public record Backend(
        Naming naming,
        StoredServices storedServices,
        ConfigStore configs,
        ConfigListeners configListeners,
        Members members) {

    /** Registers an instance that no connection keeps alive: a persistent one, or one that sends heartbeats. */
    public CompletableFuture<?> register(ServiceName service, Instance instance) {
        return instance.ephemeral()
                ? naming.heartbeats().register(service, instance)
                : storedServices.register(service, instance);
    }

    /** The inverse of {@link #register}. */
    public CompletableFuture<?> deregister(ServiceName service, Endpoint endpoint, boolean ephemeral) {
        return ephemeral
                ? naming.heartbeats().deregister(service, endpoint)
                : storedServices.deregister(service, endpoint);
    }

    /** Like {@link ConfigStore#publish}, but a mismatched md5 fails the future with a {@link Refusal}. */
    public CompletableFuture<?> publish(Publication publication) {
        return configs.publish(publication).thenAccept(written -> {
            if (!written) throw Fault.CONFLICT.because("the config no longer has the md5 given in casMd5");
        });
    }

    /** Null if there is no such config. No config has a variant for a tag. */
    public @Nullable Config config(ConfigKey key, String tag) {
        return tag.isEmpty() ? configs.get(key) : null;
    }
}
