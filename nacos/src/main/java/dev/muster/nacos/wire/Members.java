package dev.muster.nacos.wire;

import dev.muster.cluster.NodeAddress;
import java.util.List;

/** The nodes of the cluster as this one sees them. Any thread; never blocks. */
public interface Members {
    /**
     * One node.
     *
     * @param version empty if this node has not met it
     */
    record Member(String host, int port, int peerPort, boolean self, boolean up, boolean leader, String version) {
        public String address() {
            return NodeAddress.join(host, port);
        }

        public String peerAddress() {
            return NodeAddress.join(host, peerPort);
        }
    }

    List<Member> list();

    /** Rises with each leader. */
    long epoch();
}
