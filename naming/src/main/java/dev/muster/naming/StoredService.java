package dev.muster.naming;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The part of a service that lives on the log. Immutable.
 *
 * @param partBytes about what the settings, clusters and instances take in memory
 */
public record StoredService(
        @Nullable ServiceSettings settings,
        TreePMap<String, ClusterSettings> clusters,
        TreePMap<Endpoint, Instance> instances,
        long partBytes) {
    public static final StoredService NONE = new StoredService(null, TreePMap.empty(), TreePMap.empty(), 0);

    /** Replicas refuse writes by these estimates, so they must not change between releases. */
    private static final long SERVICE_BYTES = 800;

    private static final long SETTINGS_BYTES = 200;

    public boolean isEmpty() {
        return settings == null && clusters.isEmpty() && instances.isEmpty();
    }

    public long heapBytes() {
        return isEmpty() ? 0 : SERVICE_BYTES + partBytes;
    }

    public ClusterSettings cluster(String name) {
        return clusters.getOrDefault(name, ClusterSettings.DEFAULT);
    }

    public StoredService with(Instance instance) {
        long growth = bytes(instance) - bytes(instances.get(instance.endpoint()));
        return new StoredService(settings, clusters, instances.plus(instance.endpoint(), instance), partBytes + growth);
    }

    public StoredService without(Endpoint endpoint) {
        return new StoredService(
                settings, clusters, instances.minus(endpoint), partBytes - bytes(instances.get(endpoint)));
    }

    public StoredService with(ServiceSettings value) {
        return new StoredService(value, clusters, instances, partBytes + bytes(value) - bytes(settings));
    }

    public StoredService with(String name, ClusterSettings cluster) {
        return new StoredService(
                settings,
                clusters.plus(name, cluster),
                instances,
                partBytes + bytes(cluster) - bytes(clusters.get(name)));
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
