package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The addresses that this node dials: those it was given, and those of peers that dialled in. Changed on the loop. */
final class Links {
    private static final int MAX_LINKS = 256;
    /** An address that was only learned is dropped after ten minutes without a connection. */
    private static final long LEARNED_TICKS = 600_000 / Connection.TICK_MS;

    private final Roster roster;
    private final TransportSettings settings;
    private final Dialler dialler;
    private final Set<NodeAddress> given;
    private final Map<NodeAddress, Link> links = new ConcurrentHashMap<>();

    /** The caller changes the given addresses, and then calls {@link #open} or {@link #drop}. */
    Links(Roster roster, TransportSettings settings, Dialler dialler, Set<NodeAddress> given) {
        this.roster = roster;
        this.settings = settings;
        this.dialler = dialler;
        this.given = given;
    }

    void open(NodeAddress address) {
        links.computeIfAbsent(address, unused -> new Link(address, roster, settings, dialler))
                .dial();
    }

    void drop(NodeAddress address) {
        Link link = links.remove(address);
        if (link != null) {
            link.close(new DialException(State.DISCONNECTED, "the address is no longer dialled"));
        }
    }

    /** A peer that dials in is evidently running, so it is dialled back at once. */
    void dialledBy(Peer peer) {
        if (roster.route(peer.id()) == null && (links.size() < MAX_LINKS || links.containsKey(peer.address()))) {
            open(peer.address());
        }
    }

    void tick() {
        links.forEach((address, link) -> {
            link.tick();
            if (link.ticksUnconnected() > LEARNED_TICKS && !given.contains(address)) {
                drop(address);
            }
        });
    }

    void announce() {
        links.values().forEach(Link::announce);
    }

    void close() {
        links.keySet().forEach(this::drop);
    }

    /** Any thread. */
    Stream<AddressStatus> statuses() {
        return links.values().stream().map(Link::status);
    }
}
