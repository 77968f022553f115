package dev.muster.config;

/** Identifies a config. Names are case-sensitive and sort by namespace, then group, then data id. */
public record ConfigKey(String namespace, String group, String dataId) implements Comparable<ConfigKey> {
    @Override
    public int compareTo(ConfigKey other) {
        int order = namespace.compareTo(other.namespace);
        if (order == 0) order = group.compareTo(other.group);
        return order != 0 ? order : dataId.compareTo(other.dataId);
    }
}
