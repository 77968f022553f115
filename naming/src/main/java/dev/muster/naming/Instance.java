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

    public Instance withHealthy(boolean value) {
        return value == healthy
                ? this
                : new Instance(endpoint, cluster, weight, value, enabled, ephemeral, metadata, id);
    }
}
