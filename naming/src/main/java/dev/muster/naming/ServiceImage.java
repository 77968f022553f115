package dev.muster.naming;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A service at one moment. Immutable; the registry hands out the same object until the service changes. */
public final class ServiceImage {
    static final ServiceImage EMPTY = new ServiceImage(List.of(), StoredService.NONE, 0);

    /**
     * What a consumer is shown.
     *
     * @param protecting the protection threshold is reached, and unhealthy instances are shown as healthy
     */
    public record Selection(List<Instance> instances, boolean protecting) {}

    private final List<Instance> registered;
    private final StoredService stored;
    private final long version;
    /** Made by the first reader, outside the registry's lock. */
    private volatile @Nullable List<Instance> overridden;

    private volatile long fingerprint;

    ServiceImage(List<Instance> registered, StoredService stored, long version) {
        this.registered = registered;
        this.stored = stored;
        this.version = version;
    }

    /** Every instance as its client registered it. */
    public List<Instance> registered() {
        return registered;
    }

    /** As registered. Walks the instances. */
    public Optional<Instance> find(InstanceKey key) {
        return registered.stream()
                .filter(each ->
                        each.endpoint().equals(key.endpoint()) && each.cluster().equals(key.cluster()))
                .findFirst();
    }

    /** Every instance with its override applied, disabled ones too. */
    public List<Instance> instances() {
        if (stored.overrides().isEmpty()) return registered;
        List<Instance> instances = overridden;
        if (instances == null) {
            instances = registered.stream()
                    .map(instance -> stored.override(instance.key()).applyTo(instance))
                    .distinct()
                    .toList();
            overridden = instances;
        }
        return instances;
    }

    /** Stands for the content, so nodes that hold the same agree on it, as they do not on {@link #version}. */
    public long fingerprint() {
        long known = fingerprint;
        if (known == 0) {
            known = hashContent();
            fingerprint = known;
        }
        return known;
    }

    private long hashContent() {
        long sum = spread(Objects.hashCode(stored.settings()));
        for (Instance instance : registered) sum += spread(instance.hashCode());
        for (InstanceOverride override : stored.overrides().values()) sum += spread(override.hashCode());
        // Not the hash code of the settings, because that of their enum differs from one process to the next.
        for (var cluster : stored.clusters().entrySet())
            sum += spread(cluster.toString().hashCode());
        return sum;
    }

    /** Not linear, so that a change in one instance cannot make up for one in another. */
    private static long spread(int hash) {
        return new SplittableRandom(hash).nextLong();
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
        List<Instance> instances = instances();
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
