package dev.muster.cluster;

import dev.muster.cluster.wire.Hello;
import org.jspecify.annotations.Nullable;

/**
 * One run of a node, as it last described itself.
 *
 * @param address the address that it advertises, which need not be the one that was dialled
 * @param clusterId null until it has founded or joined a cluster
 */
public record Peer(
        NodeId id,
        long runId,
        NodeAddress address,
        @Nullable ClusterId clusterId,
        String softwareVersion,
        boolean draining) {

    static Peer from(Hello hello) {
        return new Peer(
                new NodeId(hello.getNodeId()),
                hello.getRunId(),
                NodeAddress.parse(hello.getAddress(), 0),
                hello.getClusterId() == 0 ? null : new ClusterId(hello.getClusterId()),
                hello.getSoftwareVersion(),
                hello.getDraining());
    }

    Hello.Builder toHello() {
        return Hello.newBuilder()
                .setNodeId(id.value())
                .setRunId(runId)
                .setAddress(address.toString())
                .setClusterId(clusterId == null ? 0 : clusterId.value())
                .setSoftwareVersion(softwareVersion)
                .setDraining(draining);
    }
}
