package dev.muster.nacos.wire;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import dev.muster.naming.inquiry.ClusterClients;
import dev.muster.naming.inquiry.Timelines;
import dev.muster.naming.inquiry.Walker;
import dev.muster.naming.stored.StoredServices;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * What naming requests act on, and the steps that several protocols share.
 *
 * @param namesWalker lists names for applications, which must not wait behind an operator's long walks
 */
public record NamingBackend(
        Naming naming,
        StoredServices storedServices,
        ServiceLists lists,
        ClusterClients clients,
        Timelines timelines,
        Walker walker,
        Walker namesWalker) {
    /** The instance as its client registered it. Throws a {@link Refusal} if it is not listed. */
    public Instance registered(ServiceName service, InstanceKey key) {
        return naming.registry()
                .image(service)
                .find(key)
                .orElseThrow(() -> Fault.NOT_FOUND.because(
                        service + " has no instance " + key.endpoint().address() + " in cluster " + key.cluster()));
    }

    /** The services that the caller may read, in order. Consume the stream on the {@link #walker}. */
    public Stream<ServiceName> readable(Caller caller) {
        return readable(caller, naming.registry().services().stream());
    }

    /** As {@link #readable(Caller)}. Throws a {@link Refusal} if the caller has no right at all in the namespace. */
    public Stream<ServiceName> readable(Caller caller, String namespace) {
        return readable(caller, naming.registry().services(Namespaces.visible(caller, namespace)).stream());
    }

    /** The names in one group, as {@link #readable(Caller, String)} finds them. Call it on the {@link #namesWalker}. */
    public List<String> names(Caller caller, String namespace, String group) {
        return readable(caller, naming.registry().services(Namespaces.visible(caller, namespace), group).stream())
                .map(ServiceName::name)
                .toList();
    }

    private static Stream<ServiceName> readable(Caller caller, Stream<ServiceName> services) {
        return services.filter(service -> caller.may(Action.READ, Resources.of(service)));
    }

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
