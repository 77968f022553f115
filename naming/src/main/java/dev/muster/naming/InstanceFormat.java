package dev.muster.naming;

import dev.muster.naming.format.Stored;

/** Converts between instances and the messages that carry them, on the log and between nodes. */
public final class InstanceFormat {
    private InstanceFormat() {}

    public static Stored.Endpoint encode(Endpoint endpoint) {
        return Stored.Endpoint.newBuilder()
                .setIp(endpoint.ip())
                .setPort(endpoint.port())
                .build();
    }

    public static Endpoint decode(Stored.Endpoint endpoint) {
        return new Endpoint(endpoint.getIp(), endpoint.getPort());
    }

    public static Stored.Instance encode(Instance instance) {
        return Stored.Instance.newBuilder()
                .setEndpoint(encode(instance.endpoint()))
                .setCluster(instance.cluster())
                .setWeight(instance.weight())
                .setHealthy(instance.healthy())
                .setEnabled(instance.enabled())
                .setMetadata(instance.metadata().toBytes())
                .setId(instance.id())
                .build();
    }

    public static Instance decode(Stored.Instance instance, boolean ephemeral) {
        return new Instance(
                decode(instance.getEndpoint()),
                instance.getCluster(),
                instance.getWeight(),
                instance.getHealthy(),
                instance.getEnabled(),
                ephemeral,
                Metadata.fromBytes(instance.getMetadata()),
                instance.getId());
    }
}
