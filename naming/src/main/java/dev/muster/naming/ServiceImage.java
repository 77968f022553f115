package dev.muster.naming;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A service at one moment. Immutable; the registry hands out the same object until the service changes. */
public final class ServiceImage {
    static final ServiceImage EMPTY = new ServiceImage(List.of(), StoredService.NONE, 0);

    /**
     * What a consumer is shown.
     *
     * @param protecting the protection threshold is reached, and unhealthy instances are shown as healthy
     */
    public record Selection(List<Instance> instances, boolean protecting) {}

    private final List<Instance> instances;
    private final StoredService stored;
    private final long version;

    ServiceImage(List<Instance> instances, StoredService stored, long version) {
        this.instances = instances;
        this.stored = stored;
        this.version = version;
    }

    /** Every instance, disabled ones too. */
    public List<Instance> instances() {
        return instances;
    }

    public StoredService stored() {
        return stored;
    }

    /** Higher in each later image that this process makes; 0 for a service that does not exist. */
    public long version() {
        return version;
    }

    /** The enabled instances in {@code clusters}, or in all clusters if that is empty. */
    public Selection select(Set<String> clusters, boolean healthyOnly) {
        List<Instance> selected = new ArrayList<>(instances.size());
        int healthy = 0;
        for (Instance instance : instances) {
            if (!instance.enabled() || (healthyOnly && !instance.healthy())) continue;
            if (!clusters.isEmpty() && !clusters.contains(instance.cluster())) continue;
            selected.add(instance);
            if (instance.healthy()) healthy++;
        }
        ServiceSettings settings = stored.settings();
        boolean protecting = settings != null
                && !selected.isEmpty()
                && (float) healthy / selected.size() <= settings.protectThreshold();
        if (protecting) selected.replaceAll(instance -> instance.withHealthy(true));
        return new Selection(selected, protecting);
    }
}
