package dev.muster.naming;

import dev.muster.naming.distro.Distro;
import dev.muster.naming.distro.OwnConnection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ephemeral instances that one client connection keeps alive. Use it from one thread at a time. */
public final class ConnectionInstances {
    private final Registry registry;
    private final Distro distro;
    private final Map<Long, Client> clients;
    private final OwnConnection connection;
    private @Nullable Client client;

    ConnectionInstances(Registry registry, Distro distro, Map<Long, Client> clients, OwnConnection connection) {
        this.registry = registry;
        this.distro = distro;
        this.clients = clients;
        this.connection = connection;
    }

    /** Null until the connection has been {@linkplain #identify identified}. */
    public @Nullable Client client() {
        return client;
    }

    /** Lists the connection among naming's clients until it ends. One that only reads configs is never listed. */
    public void identify(Client identity) {
        client = identity;
        clients.put(connection.number(), identity);
    }

    /** Replaces whatever this connection had in the service; an empty list deregisters. */
    public void register(ServiceName service, List<Instance> instances) {
        if (!instances.isEmpty()) registry.admit(service, instances, connection::has);
        distro.register(connection, service, List.copyOf(instances));
    }

    /**
     * Deregisters whatever this connection has in the service. If that is nothing, the client may have registered the
     * instance that it names on a connection that it has lost, so that is no longer held for the client's return.
     */
    public void deregister(ServiceName service, @Nullable Instance named) {
        boolean had = distro.register(connection, service, List.of());
        if (!had && named != null) distro.withdraw(service, named);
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
        distro.disconnect(connection, byThisNode);
        clients.remove(connection.number());
    }
}
