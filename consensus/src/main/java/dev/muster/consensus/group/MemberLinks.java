package dev.muster.consensus.group;

import dev.muster.cluster.NodeAddress;
import dev.muster.consensus.core.Quorum;
import java.util.HashSet;
import java.util.Set;

/** Keeps every member dialled: those that were added, or have moved, need not be in this node's list. */
public final class MemberLinks {
    private final Network network;
    private final View view;
    private Set<NodeAddress> dialled = Set.of();

    public MemberLinks(Network network, View view) {
        this.network = network;
        this.view = view;
    }

    /** Never blocks; one thread at a time. A former member is dialled for as long as it answers. */
    public void tick() {
        Set<NodeAddress> wanted = new HashSet<>();
        for (String id : Quorum.everyone(view.members())) {
            NodeAddress address = view.address(id);
            if (address != null) wanted.add(address);
        }
        wanted.forEach(network::dial);
        for (NodeAddress address : dialled) {
            if (!wanted.contains(address) && network.at(address) == null) network.forget(address);
            else wanted.add(address);
        }
        dialled = wanted;
    }
}
