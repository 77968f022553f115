package dev.muster.naming;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A change to an {@link InstanceOverride}: the fields and metadata keys to clear, and then the values to set. */
public record OverrideEdit(Set<Field> clearedFields, Set<String> clearedKeys, InstanceOverride values) {
    /** The names are stored on the log. */
    public enum Field {
        WEIGHT,
        ENABLED,
        METADATA
    }

    public static final OverrideEdit CLEAR_ALL = clearing(Set.of(Field.values()));

    public static OverrideEdit clearing(Set<Field> fields) {
        return new OverrideEdit(fields, Set.of(), InstanceOverride.NONE);
    }

    public static OverrideEdit replacing(InstanceOverride values) {
        return new OverrideEdit(CLEAR_ALL.clearedFields, Set.of(), values);
    }

    /**
     * The edit of a tool that sends the whole instance back to change one value. What it merely repeats of the
     * registration must go on following the registration.
     */
    public static OverrideEdit restating(Instance wanted, Instance registered, InstanceOverride current) {
        Map<String, String> registeredKeys = registered.metadata().toMap();
        Map<String, String> currentKeys = current.metadata().toMap();
        Map<String, String> keys = new HashMap<>(wanted.metadata().toMap());
        keys.entrySet()
                .removeIf(key -> pinned(key.getValue(), registeredKeys.get(key.getKey()), currentKeys.get(key.getKey()))
                        == null);
        return replacing(new InstanceOverride(
                pinned(wanted.weight(), registered.weight(), current.weight()),
                pinned(wanted.enabled(), registered.enabled(), current.enabled()),
                Metadata.of(keys),
                0));
    }

    public InstanceOverride applyTo(InstanceOverride before, long version) {
        Metadata kept = clearedFields.contains(Field.METADATA)
                ? Metadata.EMPTY
                : before.metadata().without(clearedKeys);
        return new InstanceOverride(
                edited(Field.WEIGHT, before.weight(), values.weight()),
                edited(Field.ENABLED, before.enabled(), values.enabled()),
                kept.with(values.metadata()),
                version);
    }

    private <T> @Nullable T edited(Field field, @Nullable T before, @Nullable T value) {
        return value != null || clearedFields.contains(field) ? value : before;
    }

    private static <T> @Nullable T pinned(T wanted, @Nullable T registered, @Nullable T current) {
        return wanted.equals(current) || !wanted.equals(registered) ? wanted : null;
    }
}
