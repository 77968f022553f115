package dev.muster.naming;

import dev.muster.naming.distro.Distro;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ephemeral instances that one client connection keeps alive. Use it from one thread at a time. */
public final class ConnectionInstances {
    private final Registry registry;
    private final Distro distro;
    private final Map<Long, Client> clients;
    private final long connection;
    private final int maxInstances;
    private final Map<ServiceName, Integer> counts = new HashMap<>();
    private int count;
    private @Nullable Client client;

    ConnectionInstances(
            Registry registry, Distro distro, Map<Long, Client> clients, long connection, int maxInstances) {
        this.registry = registry;
        this.distro = distro;
        this.clients = clients;
        this.connection = connection;
        this.maxInstances = maxInstances;
    }

    /** Null until the connection has been {@linkplain #identify identified}. */
    public @Nullable Client client() {
        return client;
    }

    /** Lists the connection among naming's clients until it ends. One that only reads configs is never listed. */
    public void identify(Client identity) {
        client = identity;
        clients.put(connection, identity);
    }

    /** Replaces whatever this connection had in the service; an empty list deregisters. */
    public void register(ServiceName service, List<Instance> instances) {
        if (instances.isEmpty()) {
            deregister(service, null);
            return;
        }
        int total = count - counts.getOrDefault(service, 0) + instances.size();
        if (total > maxInstances) {
            throw NamingException.invalid(
                    "this connection would hold %d instances; muster.naming.max-instances-per-client is %d"
                            .formatted(total, maxInstances));
        }
        registry.admit(service, instances);
        counts.put(distro.register(connection, service, List.copyOf(instances)), instances.size());
        count = total;
    }

    /**
     * Deregisters whatever this connection has in the service. If that is nothing, the client may have registered the
     * instance that it names on a connection that it has lost, so that is no longer held for the client's return.
     */
    public void deregister(ServiceName service, @Nullable Instance named) {
        Integer had = counts.remove(service);
        if (had != null) {
            count -= had;
            distro.register(connection, service, List.of());
        } else if (named != null) {
            distro.withdraw(service, named);
        }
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
        counts.keySet().forEach(service -> distro.disconnect(connection, service, byThisNode));
        counts.clear();
        count = 0;
        clients.remove(connection);
    }
}
