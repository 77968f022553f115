package dev.muster.naming;

/**
 * One provider of a service.
 *
 * @param id the id that the client chose, or empty
 */
public record Instance(
        Endpoint endpoint,
        String cluster,
        double weight,
        boolean healthy,
        boolean enabled,
        boolean ephemeral,
        Metadata metadata,
        String id) {

    public static final String DEFAULT_CLUSTER = "DEFAULT";

    public Instance {
        // A few cluster names are shared by very many instances.
        cluster = cluster.equals(DEFAULT_CLUSTER) ? DEFAULT_CLUSTER : cluster.intern();
    }

    /** An ephemeral instance that was registered with nothing but its address. */
    public static Instance bare(InstanceKey key) {
        return new Instance(key.endpoint(), key.cluster(), 1, true, true, true, Metadata.EMPTY, "");
    }

    /** About what a node needs to hold it, with the indexes around it. Replicas refuse writes by it: do not change it. */
    public long heapBytes() {
        return 380L + endpoint.ip().length() + metadata.size() + id.length();
    }

    public InstanceKey key() {
        return new InstanceKey(endpoint, cluster);
    }

    public boolean hasKeyOf(Instance other) {
        return endpoint.equals(other.endpoint) && cluster.equals(other.cluster);
    }

    public Instance withHealthy(boolean value) {
        return value == healthy
                ? this
                : new Instance(endpoint, cluster, weight, value, enabled, ephemeral, metadata, id);
    }
}
