package dev.muster.naming;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The part of a service that lives on the log. Immutable.
 *
 * @param overrides of ephemeral instances too; none is empty
 * @param unhealthy how many of the instances are
 * @param partBytes about what the settings, clusters, instances and overrides take in memory
 */
public record StoredService(
        @Nullable ServiceSettings settings,
        TreePMap<String, ClusterSettings> clusters,
        TreePMap<Endpoint, Instance> instances,
        TreePMap<InstanceKey, InstanceOverride> overrides,
        int unhealthy,
        long partBytes) {
    public static final StoredService NONE =
            new StoredService(null, TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), 0, 0);

    /** Replicas refuse writes by these estimates, so they must not change between releases. */
    private static final long SERVICE_BYTES = 800;

    private static final long SETTINGS_BYTES = 200;
    private static final long OVERRIDE_BYTES = 400;

    public boolean isEmpty() {
        return settings == null && clusters.isEmpty() && instances.isEmpty() && overrides.isEmpty();
    }

    public long heapBytes() {
        return isEmpty() ? 0 : SERVICE_BYTES + partBytes;
    }

    public ClusterSettings cluster(String name) {
        return clusters.getOrDefault(name, ClusterSettings.DEFAULT);
    }

    public InstanceOverride override(InstanceKey key) {
        return overrides.getOrDefault(key, InstanceOverride.NONE);
    }

    public StoredService with(Instance instance) {
        return replacing(instances.get(instance.endpoint()), instance, instances.plus(instance.endpoint(), instance));
    }

    public StoredService without(Endpoint endpoint) {
        return replacing(instances.get(endpoint), null, instances.minus(endpoint));
    }

    public StoredService with(ServiceSettings value) {
        long growth = bytes(value) - bytes(settings);
        return new StoredService(value, clusters, instances, overrides, unhealthy, partBytes + growth);
    }

    public StoredService with(String name, ClusterSettings cluster) {
        long growth = bytes(cluster) - bytes(clusters.get(name));
        return new StoredService(
                settings, clusters.plus(name, cluster), instances, overrides, unhealthy, partBytes + growth);
    }

    public StoredService with(InstanceKey key, InstanceOverride override) {
        long growth = bytes(override) - bytes(override(key));
        var changed = override.isEmpty() ? overrides.minus(key) : overrides.plus(key, override);
        return new StoredService(settings, clusters, instances, changed, unhealthy, partBytes + growth);
    }

    private StoredService replacing(@Nullable Instance old, @Nullable Instance now, TreePMap<Endpoint, Instance> all) {
        int sick = unhealthy + countUnhealthy(now) - countUnhealthy(old);
        return new StoredService(settings, clusters, all, overrides, sick, partBytes + bytes(now) - bytes(old));
    }

    private static int countUnhealthy(@Nullable Instance instance) {
        return instance == null || instance.healthy() ? 0 : 1;
    }

    private static long bytes(InstanceOverride override) {
        return override.isEmpty() ? 0 : OVERRIDE_BYTES + override.metadata().size();
    }

    private static long bytes(@Nullable Instance instance) {
        return instance == null ? 0 : instance.heapBytes();
    }

    private static long bytes(@Nullable ServiceSettings settings) {
        return settings == null ? 0 : SETTINGS_BYTES + settings.metadata().size();
    }

    private static long bytes(@Nullable ClusterSettings cluster) {
        return cluster == null
                ? 0
                : SETTINGS_BYTES
                        + cluster.httpPath().length()
                        + cluster.httpHeaders().size()
                        + cluster.metadata().size();
    }
}
