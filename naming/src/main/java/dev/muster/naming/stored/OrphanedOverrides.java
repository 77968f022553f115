package dev.muster.naming.stored;

import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.StoredService;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Expires the overrides whose instance has stayed away. Every node keeps count by its own running clock, from its own
 * start, so a restart or a wrong wall clock can only make an override last longer. The node that is responsible for the
 * service proposes the expiry, which is void if the override has been edited since.
 */
public final class OrphanedOverrides extends VerticleBase {
    private static final int SWEEPS_PER_EXPIRY = 60;
    private static final long MIN_SWEEP_MS = 100;
    private static final int MAX_PER_COMMAND = 10_000;

    private record Orphan(ServiceName service, InstanceKey key, long version) {}

    private final StoredServices services;
    private final Registry registry;
    private final Predicate<ServiceName> isOurs;
    private final LongSupplier runningMs;
    private final long expiryMs;
    private Map<Orphan, Long> sinceMs = Map.of();

    public OrphanedOverrides(
            StoredServices services,
            Registry registry,
            Predicate<ServiceName> isOurs,
            LongSupplier runningMs,
            long expiryMs) {
        this.services = services;
        this.registry = registry;
        this.isOurs = isOurs;
        this.runningMs = runningMs;
        this.expiryMs = expiryMs;
    }

    /** Sweeps until undeployed. A sweep walks every override, so it runs on a worker. */
    @Override
    public Future<?> start() {
        vertx.setPeriodic(
                Math.max(MIN_SWEEP_MS, expiryMs / SWEEPS_PER_EXPIRY), timer -> context.executeBlocking(this::sweep));
        return Future.succeededFuture();
    }

    /** An expiry that fails is proposed again by the next sweep. */
    synchronized CompletableFuture<?> sweep() {
        long now = runningMs.getAsLong();
        Map<Orphan, Long> found = new HashMap<>();
        List<CompletableFuture<?>> writes = new ArrayList<>();
        services.all().forEach((service, stored) -> {
            Map<InstanceKey, Long> due = new HashMap<>();
            for (Orphan orphan : orphans(service, stored)) {
                long since = sinceMs.getOrDefault(orphan, now);
                found.put(orphan, since);
                if (now - since >= expiryMs && due.size() < MAX_PER_COMMAND) due.put(orphan.key, orphan.version);
            }
            if (!due.isEmpty() && isOurs.test(service)) writes.add(services.expire(service, due));
        });
        sinceMs = found;
        return CompletableFuture.allOf(writes.toArray(CompletableFuture<?>[]::new));
    }

    private List<Orphan> orphans(ServiceName service, StoredService stored) {
        if (stored.overrides().isEmpty()) return List.of();
        Set<InstanceKey> listed =
                registry.image(service).registered().stream().map(Instance::key).collect(Collectors.toSet());
        return stored.overrides().entrySet().stream()
                .filter(entry -> !listed.contains(entry.getKey()))
                .map(entry ->
                        new Orphan(service, entry.getKey(), entry.getValue().version()))
                .toList();
    }
}
