package dev.muster.naming.stored;

import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.WriteFailedException;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.NamingException;
import dev.muster.naming.NamingException.Reason;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import dev.muster.naming.format.Stored;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Changes persistent instances and service settings. Any thread; never blocks. A refusal is a {@link NamingException},
 * thrown or in the future. The future completes once the change is durable and visible, or fails with {@link WriteFailedException}.
 */
public final class StoredServices {
    private final ReplicatedLog log;
    private final NamingMachine machine;
    private final Registry registry;
    private final long quotaBytes;

    public StoredServices(ReplicatedLog log, NamingMachine machine, Registry registry, long quotaBytes) {
        this.quotaBytes = quotaBytes;
        this.log = log;
        this.machine = machine;
        this.registry = registry;
    }

    /** Adds the instance, or replaces the one at its endpoint. */
    public CompletableFuture<?> register(ServiceName service, Instance instance) {
        ProbePolicy.checkLiteral(instance.endpoint().ip());
        registry.checkKind(service, false);
        return propose(StoredFormat.command(service).setRegister(InstanceFormat.encode(instance)));
    }

    public CompletableFuture<?> deregister(ServiceName service, Endpoint endpoint) {
        return propose(StoredFormat.command(service).setDeregister(InstanceFormat.encode(endpoint)));
    }

    public CompletableFuture<?> create(ServiceName service, ServiceSettings settings) {
        if (registry.exists(service)) throw new NamingException(Reason.SERVICE_EXISTS, service + " already exists");
        return store(service, settings);
    }

    public CompletableFuture<?> update(ServiceName service, ServiceSettings settings) {
        registry.existing(service);
        return store(service, settings);
    }

    public CompletableFuture<?> updateCluster(ServiceName service, String cluster, ClusterSettings settings) {
        registry.existing(service);
        return propose(StoredFormat.command(service).setSetCluster(StoredFormat.encode(cluster, settings)));
    }

    /** Removes a service that has no instances, with its settings. */
    public CompletableFuture<?> delete(ServiceName service) {
        if (!registry.existing(service).instances().isEmpty()) throw notEmpty(service);
        return propose(StoredFormat.command(service).setClearSettings(true));
    }

    CompletableFuture<?> setHealth(ServiceName service, Endpoint endpoint, boolean healthy) {
        return propose(StoredFormat.command(service)
                .setSetHealth(Stored.Health.newBuilder()
                        .setEndpoint(InstanceFormat.encode(endpoint))
                        .setHealthy(healthy)));
    }

    Map<ServiceName, StoredService> all() {
        return machine.services();
    }

    private CompletableFuture<?> store(ServiceName service, ServiceSettings settings) {
        return propose(StoredFormat.command(service).setSetSettings(StoredFormat.encode(settings)));
    }

    private CompletableFuture<?> propose(Stored.Command.Builder builder) {
        Stored.Command command = builder.setQuotaBytes(quotaBytes).build();
        return log.propose(machine, command.toByteString()).thenAccept(outcome -> {
            NamingMachine.Result result = outcome.orThrow();
            if (result == NamingMachine.Result.HAS_INSTANCES) throw notEmpty(StoredFormat.service(command));
            if (result == NamingMachine.Result.OVER_QUOTA) {
                throw new WriteFailedException(
                        "nothing was written: persistent instances and service settings would exceed " + quotaBytes
                                + " bytes; remove some, or raise muster.naming.quota-bytes and the heap");
            }
        });
    }

    private static NamingException notEmpty(ServiceName service) {
        return new NamingException(Reason.SERVICE_NOT_EMPTY, service + " has instances; deregister them first");
    }
}
