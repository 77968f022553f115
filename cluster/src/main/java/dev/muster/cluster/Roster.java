package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.wire.Hello;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node, the peers that are up, and who may become one. Changed on the loop, read anywhere. */
final class Roster {
    private static final Logger logger = LoggerFactory.getLogger(Roster.class);

    record Route(Peer peer, Connection control, Connection bulk) {
        Connection lane(Lane lane) {
            return lane == Lane.CONTROL ? control : bulk;
        }
    }

    private final Identity identity;
    private final TransportSettings settings;
    private final Map<NodeId, Route> routes = new ConcurrentHashMap<>();
    private final List<PeerListener> listeners = new ArrayList<>();
    private volatile boolean draining;

    Roster(Identity identity, TransportSettings settings) {
        this.identity = identity;
        this.settings = settings;
    }

    Peer self() {
        return new Peer(
                identity.nodeId(),
                identity.runId(),
                settings.self(),
                identity.clusterId().orElse(null),
                settings.softwareVersion(),
                Peer.LOG_FORMAT,
                draining);
    }

    void startDraining() {
        draining = true;
    }

    /**
     * Returns the node that a hello describes.
     *
     * @throws DialException if it must not be a peer
     */
    Peer admit(Hello hello) {
        Connection.checkProtocol(hello);
        Peer peer = Peer.from(hello);
        Peer self = self();
        if (peer.runId() == self.runId()) {
            throw new DialException(State.SELF, "this node");
        }
        if (peer.clusterId() != null
                && self.clusterId() != null
                && !peer.clusterId().equals(self.clusterId())) {
            throw new DialException(
                    State.OTHER_CLUSTER,
                    ("the node belongs to cluster %s and this one to %s: correct the member list,"
                                    + " or empty the data folder of the node that is to change clusters")
                            .formatted(peer.clusterId(), self.clusterId()));
        }
        if (hello.getDuplicateId() || isDuplicate(hello)) {
            throw new DialException(
                    State.DUPLICATE_ID,
                    "two running nodes have the id %s: if a data folder was copied, empty the copy"
                            .formatted(hello.getDuplicateId() ? self.id() : peer.id()));
        }
        return peer;
    }

    /** Also true of a node that restarted, for the moment until its former run is found to be down. */
    boolean isDuplicate(Hello hello) {
        var id = new NodeId(hello.getNodeId());
        if (id.equals(identity.nodeId())) {
            return hello.getRunId() != identity.runId();
        }
        Route known = routes.get(id);
        return known != null && known.peer.runId() != hello.getRunId();
    }

    @Nullable
    Route route(NodeId id) {
        return routes.get(id);
    }

    Collection<Peer> peers() {
        return routes.values().stream().map(Route::peer).toList();
    }

    void put(Route route) {
        Route before = routes.put(route.peer.id(), route);
        if (before == null) {
            tell(listener -> listener.up(route.peer));
        } else if (!before.peer.equals(route.peer)) {
            tell(listener -> listener.changed(route.peer));
        }
    }

    void remove(Peer peer) {
        routes.remove(peer.id());
        tell(listener -> listener.down(peer));
    }

    void addListener(PeerListener listener) {
        listeners.add(listener);
        peers().forEach(listener::up);
    }

    void tell(Consumer<PeerListener> event) {
        for (PeerListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                logger.error("A change among the peers could not be handled", e);
            }
        }
    }
}
