package dev.muster.naming;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** The part of a service that lives on the log. Immutable. */
public record StoredService(
        @Nullable ServiceSettings settings,
        TreePMap<String, ClusterSettings> clusters,
        TreePMap<Endpoint, Instance> instances) {

    public static final StoredService NONE = new StoredService(null, TreePMap.empty(), TreePMap.empty());

    public boolean isEmpty() {
        return settings == null && clusters.isEmpty() && instances.isEmpty();
    }

    public ClusterSettings cluster(String name) {
        return clusters.getOrDefault(name, ClusterSettings.DEFAULT);
    }

    public StoredService withInstances(TreePMap<Endpoint, Instance> value) {
        return new StoredService(settings, clusters, value);
    }
}
