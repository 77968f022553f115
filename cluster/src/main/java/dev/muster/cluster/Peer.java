package dev.muster.cluster;

import dev.muster.cluster.wire.Hello;
import org.jspecify.annotations.Nullable;

/**
 * One run of a node, as it last described itself.
 *
 * @param address the address that it advertises, which need not be the one that was dialled
 * @param clusterId null until it has founded or joined a cluster
 * @param logFormat the newest format of log commands that it applies
 */
public record Peer(
        NodeId id,
        long runId,
        NodeAddress address,
        @Nullable ClusterId clusterId,
        String softwareVersion,
        int logFormat,
        boolean draining) {
    /** Rises with each release that adds a command to the log. */
    public static final int LOG_FORMAT = 2;

    static Peer from(Hello hello) {
        return new Peer(
                new NodeId(hello.getNodeId()),
                hello.getRunId(),
                NodeAddress.parse(hello.getAddress(), 0),
                hello.getClusterId() == 0 ? null : new ClusterId(hello.getClusterId()),
                hello.getSoftwareVersion(),
                Math.max(1, hello.getLogFormat()),
                hello.getDraining());
    }

    Hello.Builder toHello() {
        return Hello.newBuilder()
                .setNodeId(id.value())
                .setRunId(runId)
                .setAddress(address.toString())
                .setClusterId(clusterId == null ? 0 : clusterId.value())
                .setSoftwareVersion(softwareVersion)
                .setLogFormat(logFormat)
                .setDraining(draining);
    }
}
