package dev.muster.naming;

import dev.muster.naming.distro.Distro;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Ephemeral instances that live while heartbeats arrive, one for each service and endpoint. Any thread; never blocks.
 * A refusal is thrown, as a {@link NamingException}. When a write's future completes, this node shows the write; if it
 * went through another node, the future completes on the peer transport's loop.
 */
public final class HeartbeatInstances {
    private final Registry registry;
    private final Distro distro;

    HeartbeatInstances(Registry registry, Distro distro) {
        this.registry = registry;
        this.distro = distro;
    }

    /** Adds the instance, or replaces the one at its endpoint. Counts as a heartbeat. */
    public CompletableFuture<HeartbeatTiming> register(ServiceName service, Instance instance) {
        HeartbeatTiming timing = HeartbeatTiming.of(instance.metadata().toMap()).checked();
        registry.admit(service, List.of(instance), holder -> !holder.isConnection());
        return distro.write(service, instance.endpoint(), instance).thenApply(written -> timing);
    }

    /** Empty if no such instance is registered. */
    public Optional<HeartbeatTiming> beat(ServiceName service, Endpoint endpoint) {
        return distro.beat(service, endpoint);
    }

    public CompletableFuture<?> deregister(ServiceName service, Endpoint endpoint) {
        return distro.write(service, endpoint, null);
    }
}
