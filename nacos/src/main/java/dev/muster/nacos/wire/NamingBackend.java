package dev.muster.nacos.wire;

import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import dev.muster.naming.stored.StoredServices;
import java.util.concurrent.CompletableFuture;

/** What naming requests act on, and the steps that several protocols share. */
public record NamingBackend(Naming naming, StoredServices storedServices, ServiceLists lists) {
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
}
