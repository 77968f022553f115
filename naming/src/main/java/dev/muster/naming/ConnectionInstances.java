package dev.muster.naming;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The ephemeral instances that one client connection keeps alive. Use it from one thread at a time. */
public final class ConnectionInstances implements Registry.Holder {
    private final Registry registry;
    private final Set<ServiceName> services = new HashSet<>();

    ConnectionInstances(Registry registry) {
        this.registry = registry;
    }

    /** Replaces whatever this connection had in the service; an empty list deregisters. */
    public void register(ServiceName service, List<Instance> instances) {
        if (instances.isEmpty()) {
            if (services.remove(service)) registry.put(service, this, List.of());
            return;
        }
        registry.checkKind(service, true);
        services.add(registry.put(service, this, List.copyOf(instances)));
    }

    /** The connection is gone, and its instances with it. */
    public void close() {
        services.forEach(service -> registry.put(service, this, List.of()));
        services.clear();
    }
}
