package dev.muster.cluster;

/** Called on the transport's loop, so it must not block. For each node, {@code up} and {@code down} alternate. */
public interface PeerListener {
    default void up(Peer peer) {}

    /** The connection broke or went silent. Messages that were queued for the peer may be lost. */
    default void down(Peer peer) {}

    /**
     * Follows {@code down}, at most once, when the peer's port refuses connections or another run answers
     * there. Its process has then almost surely
     * ended, but a rejecting firewall looks the same: use this to act sooner, never for safety.
     */
    default void dead(Peer peer) {}

    /** A peer that is up has gained a cluster id or begun to drain. */
    default void changed(Peer peer) {}

    /** There is a new reason why no peer is connected at an address. */
    default void unreachable(AddressStatus status) {}
}
