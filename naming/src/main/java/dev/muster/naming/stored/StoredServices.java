package dev.muster.naming.stored;

import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.WriteFailedException;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Metadata;
import dev.muster.naming.NamingException;
import dev.muster.naming.NamingException.Reason;
import dev.muster.naming.OverrideEdit;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import dev.muster.naming.format.Stored;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Changes persistent instances, overrides and service settings. Any thread; never blocks. A refusal is a {@link NamingException},
 * thrown or in the future. The future completes once the change is durable and visible, or fails with {@link WriteFailedException}.
 */
public final class StoredServices {
    private final ReplicatedLog log;
    private final NamingMachine machine;
    private final Registry registry;
    private final LongSupplier quotaBytes;

    public StoredServices(ReplicatedLog log, NamingMachine machine, Registry registry, LongSupplier quotaBytes) {
        this.quotaBytes = quotaBytes;
        this.log = log;
        this.machine = machine;
        this.registry = registry;
    }

    /** What counts against {@link #quotaBytes}. */
    public long usedBytes() {
        return machine.storedBytes();
    }

    public long quotaBytes() {
        return quotaBytes.getAsLong();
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

    /** Removes a service that has no instances, with its settings and overrides. */
    public CompletableFuture<?> delete(ServiceName service) {
        if (!registry.existing(service).registered().isEmpty()) throw notEmpty(service);
        return propose(StoredFormat.command(service).setClearSettings(true));
    }

    /** Makes the same edit to the override of each instance, listed or not, all or nothing. The service must exist. */
    public CompletableFuture<?> override(ServiceName service, Collection<InstanceKey> instances, OverrideEdit edit) {
        registry.existing(service);
        Stored.EditOverrides.Builder message = OverrideFormat.encode(edit);
        instances.forEach(key -> message.addTargets(InstanceFormat.encode(key)));
        return propose(StoredFormat.command(service).setEditOverrides(message));
    }

    /** Sets the health of a persistent instance whose cluster has no health check to undo it. */
    public CompletableFuture<?> setHealthManually(ServiceName service, Instance instance, boolean healthy) {
        if (instance.ephemeral()) {
            throw NamingException.invalid("the health of an ephemeral instance follows its client; disable it instead");
        }
        ClusterSettings.Check check =
                registry.image(service).stored().cluster(instance.cluster()).check();
        if (check != ClusterSettings.Check.NONE) {
            throw NamingException.invalid(
                    "cluster %s has a %s health check, which would undo this; set its checker to NONE first"
                            .formatted(instance.cluster(), check));
        }
        return setHealth(service, instance.endpoint(), healthy, true);
    }

    CompletableFuture<?> setHealth(ServiceName service, Endpoint endpoint, boolean healthy) {
        return setHealth(service, endpoint, healthy, false);
    }

    /** Clears those of the overrides that still have the given version. */
    CompletableFuture<?> expire(ServiceName service, Map<InstanceKey, Long> versions) {
        Stored.EditOverrides.Builder message =
                OverrideFormat.encode(OverrideEdit.CLEAR_ALL).setExpiry(true);
        versions.forEach(
                (key, version) -> message.addTargets(InstanceFormat.encode(key).setVersion(version)));
        return propose(StoredFormat.command(service).setEditOverrides(message));
    }

    Map<ServiceName, StoredService> all() {
        return machine.services();
    }

    private CompletableFuture<?> setHealth(ServiceName service, Endpoint endpoint, boolean healthy, boolean manual) {
        return propose(StoredFormat.command(service)
                .setSetHealth(Stored.Health.newBuilder()
                        .setEndpoint(InstanceFormat.encode(endpoint))
                        .setHealthy(healthy)
                        .setManual(manual)));
    }

    private CompletableFuture<?> store(ServiceName service, ServiceSettings settings) {
        return propose(StoredFormat.command(service).setSetSettings(StoredFormat.encode(settings)));
    }

    private CompletableFuture<?> propose(Stored.Command.Builder builder) {
        Stored.Command command = builder.setQuotaBytes(quotaBytes()).build();
        return log.propose(machine, command.toByteString()).thenAccept(outcome -> {
            NamingMachine.Result result = outcome.orThrow();
            if (result == NamingMachine.Result.HAS_INSTANCES) throw notEmpty(StoredFormat.service(command));
            if (result == NamingMachine.Result.TOO_MUCH_METADATA) {
                throw NamingException.invalid(
                        "an instance's overridden metadata would exceed " + Metadata.MAX_BYTES + " bytes");
            }
            if (result == NamingMachine.Result.OVER_QUOTA) {
                throw new WriteFailedException(
                        "nothing was written: persistent instances, overrides and service settings would exceed "
                                + command.getQuotaBytes()
                                + " bytes; remove some, or raise muster.naming.quota-bytes and the heap");
            }
        });
    }

    private static NamingException notEmpty(ServiceName service) {
        return new NamingException(Reason.SERVICE_NOT_EMPTY, service + " has instances; deregister them first");
    }
}
