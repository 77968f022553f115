package dev.muster.naming;

import java.util.Comparator;

/** What an operator names an instance of a service by. It outlasts the instance's registrations. */
public record InstanceKey(Endpoint endpoint, String cluster) implements Comparable<InstanceKey> {
    private static final Comparator<InstanceKey> ORDER =
            Comparator.comparing(InstanceKey::endpoint).thenComparing(InstanceKey::cluster);

    @Override
    public int compareTo(InstanceKey other) {
        return ORDER.compare(this, other);
    }
}
