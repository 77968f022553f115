package dev.muster.naming;

import dev.muster.naming.distro.Distro;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The ephemeral instances that one client connection keeps alive. Use it from one thread at a time. */
public final class ConnectionInstances {
    private final Registry registry;
    private final Distro distro;
    private final long connection;
    private final Set<ServiceName> services = new HashSet<>();

    ConnectionInstances(Registry registry, Distro distro, long connection) {
        this.registry = registry;
        this.distro = distro;
        this.connection = connection;
    }

    /** Replaces whatever this connection had in the service; an empty list deregisters. */
    public void register(ServiceName service, List<Instance> instances) {
        if (instances.isEmpty()) {
            if (services.remove(service)) distro.register(connection, service, List.of());
            return;
        }
        registry.admit(service, instances);
        services.add(distro.register(connection, service, List.copyOf(instances)));
    }

    /**
     * Deregisters whatever this connection has in the service. If that is nothing, the client may have registered the
     * instance on a connection that it has lost, so it is no longer held for the client's return.
     */
    public void deregister(ServiceName service, Instance instance) {
        if (services.remove(service)) distro.register(connection, service, List.of());
        else distro.withdraw(service, instance);
    }

    /** The connection is gone, and its instances with it. While the node drains, this is {@link #release}. */
    public void close() {
        disconnect(false);
    }

    /** This node is sending the client elsewhere. Its instances stay for 30 s, or until it registers them again. */
    public void release() {
        disconnect(true);
    }

    private void disconnect(boolean byThisNode) {
        services.forEach(service -> distro.disconnect(connection, service, byThisNode));
        services.clear();
    }
}
