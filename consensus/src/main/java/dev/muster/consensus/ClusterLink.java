package dev.muster.consensus;

import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerTransport;
import java.util.List;

/**
 * What joins a log to other nodes. The caller starts the transport, and closes it after the log.
 *
 * @param identity opened in the log's own folder, so that a wiped log never keeps its id
 * @param listed the member list, with this node: who founds the cluster, and who is admitted to it unasked
 */
public record ClusterLink(Identity identity, PeerTransport transport, List<NodeAddress> listed) {
    public ClusterLink {
        listed = List.copyOf(listed);
    }
}
