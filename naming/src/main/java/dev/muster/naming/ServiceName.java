package dev.muster.naming;

import java.util.Comparator;

/** Identifies a service. Names are case-sensitive and sort by namespace, then group, then name. */
public record ServiceName(String namespace, String group, String name) implements Comparable<ServiceName> {
    private static final Comparator<ServiceName> ORDER = Comparator.comparing(ServiceName::namespace)
            .thenComparing(ServiceName::group)
            .thenComparing(ServiceName::name);

    @Override
    public int compareTo(ServiceName other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return "service " + name + " (group " + group + ", namespace " + namespace + ")";
    }
}
