package dev.muster.naming;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator has laid over an instance's registration. A null field, and a key that {@code metadata} lacks,
 * follow the registration.
 *
 * @param version the log index of its last change; 0 if it is not on the log
 */
public record InstanceOverride(
        @Nullable Double weight, @Nullable Boolean enabled, Metadata metadata, long version) {
    public static final InstanceOverride NONE = new InstanceOverride(null, null, Metadata.EMPTY, 0);

    public boolean isEmpty() {
        return weight == null && enabled == null && metadata.size() == 0;
    }

    public Instance applyTo(Instance registered) {
        if (isEmpty()) return registered;
        return new Instance(
                registered.endpoint(),
                registered.cluster(),
                requireNonNullElse(weight, registered.weight()),
                registered.healthy(),
                requireNonNullElse(enabled, registered.enabled()),
                registered.ephemeral(),
                registered.metadata().with(metadata),
                registered.id());
    }

    /** For people. Of the metadata it gives only the keys. */
    public String summary() {
        List<String> parts = new ArrayList<>();
        if (weight != null) parts.add("weight=" + weight);
        if (enabled != null) parts.add("enabled=" + enabled);
        if (metadata.size() > 0) parts.add("metadata " + metadata.toMap().keySet());
        return String.join(", ", parts);
    }
}
