package dev.muster.naming;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Ephemeral instances that live while heartbeats arrive, one for each service and endpoint. Any thread; never blocks.
 * The futures fail with {@link NamingException} for a refusal.
 */
public final class HeartbeatInstances {
    private record Key(ServiceName service, Endpoint endpoint) {}

    private static final class Lease implements Registry.Holder {
        final long serial;
        ServiceName service;
        Instance instance;
        HeartbeatTiming timing = HeartbeatTiming.DEFAULT;
        long beatMs;
        /** When to look again. Beats leave it alone, so that they cost no reordering. */
        long checkMs;

        Lease(long serial, ServiceName service, Instance instance) {
            this.serial = serial;
            this.service = service;
            this.instance = instance;
        }
    }

    private final Registry registry;
    private final LongSupplier clockMs;
    private final Map<Key, Lease> leases = new HashMap<>();
    private final NavigableSet<Lease> byCheckTime = new TreeSet<>(
            Comparator.<Lease>comparingLong(lease -> lease.checkMs).thenComparingLong(lease -> lease.serial));
    private long lastSerial;

    HeartbeatInstances(Registry registry, LongSupplier clockMs) {
        this.registry = registry;
        this.clockMs = clockMs;
    }

    /** Adds the instance, or replaces the one at its endpoint. Counts as a heartbeat. */
    public synchronized CompletableFuture<HeartbeatTiming> register(ServiceName service, Instance instance) {
        HeartbeatTiming timing = HeartbeatTiming.of(instance.metadata().toMap()).checked();
        registry.checkKind(service, true);
        Lease known = leases.get(new Key(service, instance.endpoint()));
        Lease lease = known != null ? known : new Lease(++lastSerial, service, instance);
        lease.timing = timing;
        lease.beatMs = clockMs.getAsLong();
        show(lease, instance);
        if (known == null) leases.put(new Key(lease.service, instance.endpoint()), lease);
        return completedFuture(timing);
    }

    /** Completes with nothing if no such instance is registered. */
    public synchronized CompletableFuture<Optional<HeartbeatTiming>> beat(ServiceName service, Endpoint endpoint) {
        Lease lease = leases.get(new Key(service, endpoint));
        if (lease == null) return completedFuture(Optional.empty());
        lease.beatMs = clockMs.getAsLong();
        if (!lease.instance.healthy()) show(lease, lease.instance.withHealthy(true));
        return completedFuture(Optional.of(lease.timing));
    }

    public synchronized CompletableFuture<?> deregister(ServiceName service, Endpoint endpoint) {
        Lease lease = leases.get(new Key(service, endpoint));
        if (lease != null) remove(lease);
        return completedFuture(true);
    }

    /** Marks or removes the instances that have been silent for too long. */
    synchronized void expire() {
        long now = clockMs.getAsLong();
        while (!byCheckTime.isEmpty() && byCheckTime.first().checkMs <= now) {
            Lease lease = byCheckTime.first();
            long silentMs = now - lease.beatMs;
            if (silentMs >= lease.timing.removeMs()) {
                remove(lease);
            } else {
                show(
                        lease,
                        silentMs >= lease.timing.unhealthyMs() ? lease.instance.withHealthy(false) : lease.instance);
            }
        }
    }

    private void show(Lease lease, Instance instance) {
        byCheckTime.remove(lease);
        lease.instance = instance;
        HeartbeatTiming timing = lease.timing;
        lease.checkMs = lease.beatMs
                + (instance.healthy() ? Math.min(timing.unhealthyMs(), timing.removeMs()) : timing.removeMs());
        byCheckTime.add(lease);
        lease.service = registry.put(lease.service, lease, List.of(instance));
    }

    private void remove(Lease lease) {
        byCheckTime.remove(lease);
        leases.remove(new Key(lease.service, lease.instance.endpoint()));
        registry.put(lease.service, lease, List.of());
    }
}
