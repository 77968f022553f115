package dev.muster.naming;

import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Stored;

/** Converts between instances, their names, and the messages that carry them, on the log and between nodes. */
public final class InstanceFormat {
    private InstanceFormat() {}

    public static Gossip.Service encode(ServiceName service) {
        return Gossip.Service.newBuilder()
                .setNamespace(service.namespace())
                .setGroup(service.group())
                .setName(service.name())
                .build();
    }

    public static ServiceName decode(Gossip.Service service) {
        return new ServiceName(service.getNamespace(), service.getGroup(), service.getName());
    }

    public static Stored.Target.Builder encode(InstanceKey key) {
        return Stored.Target.newBuilder().setEndpoint(encode(key.endpoint())).setCluster(key.cluster());
    }

    public static InstanceKey decode(Stored.Target target) {
        return new InstanceKey(decode(target.getEndpoint()), target.getCluster());
    }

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
