package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import io.vertx.core.net.NetSocket;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one address connected, on the loop. TCP backs off for seconds while packets are lost, so a healed network would
 * be noticed late. Attempts therefore overlap, and begin as soon as a session goes quiet: the first to get through wins.
 */
final class Link implements Session.Observer {
    private static final Logger logger = LoggerFactory.getLogger(Link.class);
    private static final int DIAL_TICKS = 2;
    private static final int REJECTED_DIAL_TICKS = 10;
    private static final int RECHECK_TICKS = 10;
    private static final int QUIET_TICKS = 2 * Connection.HEARTBEAT_TICKS + 1;
    /** A dying process may still accept a connection after it has reset the others. */
    private static final int PROMPT_REDIALS = 3;

    private final NodeAddress address;
    private final Roster roster;
    private final TransportSettings settings;
    private final Dialler dialler;

    private volatile AddressStatus status;
    private @Nullable Session current;
    private @Nullable Session opening;
    /** The node at this address is connected through another one. */
    private boolean alias;
    /** Where the latest session was opened. */
    private @Nullable InetAddress reached;
    /** The peer that went down here and has not been reported dead. */
    private @Nullable Peer lost;
    /** Rises with every session, so that the outcome of an older attempt is ignored. */
    private int generation;

    private int hostChoice;
    private int ticksToDial;
    private int promptRedials;
    private int ticksUnconnected;
    private boolean resolving;
    private boolean closed;

    Link(NodeAddress address, Roster roster, TransportSettings settings, Dialler dialler) {
        this.address = address;
        this.roster = roster;
        this.settings = settings;
        this.dialler = dialler;
        status = connecting(address);
    }

    static AddressStatus connecting(NodeAddress address) {
        return new AddressStatus(address, State.CONNECTING, "connecting", null, 0);
    }

    /** Any thread. */
    AddressStatus status() {
        return status;
    }

    int ticksUnconnected() {
        return ticksUnconnected;
    }

    void tick() {
        Peer peer = status.peer();
        Roster.Route route = peer != null && (current != null || alias) ? roster.route(peer.id()) : null;
        if (route == null) {
            alias = false;
            ticksUnconnected++;
        } else {
            connected(route);
        }
        if (--ticksToDial <= 0) {
            dial();
            recheck();
        }
    }

    /**
     * While nodes change addresses, a name may lead to this node or a third one for a moment. That connection would
     * last, and the named node would never be dialled, so the name is looked up for as long as another node answers.
     */
    private void recheck() {
        if (resolving || !leadsElsewhere()) {
            return;
        }
        ticksToDial = RECHECK_TICKS;
        resolving = true;
        dialler.resolve(address).onComplete(hosts -> {
            resolving = false;
            if (closed
                    || opening != null
                    || !leadsElsewhere()
                    || hosts.failed()
                    || hosts.result().contains(reached)) {
                return;
            }
            if (current != null) {
                current.end(new DialException(State.DISCONNECTED, "the name now stands for another host"));
            }
            lost = null; // it has not died
            alias = false;
            status = connecting(address);
            dial();
        });
    }

    private boolean leadsElsewhere() {
        Peer peer = status.peer();
        return status.state() == State.SELF
                || (status.state() == State.CONNECTED
                        && peer != null
                        && !peer.address().equals(address));
    }

    void dial() {
        if (resolving || !wantsSession()) {
            return;
        }
        ticksToDial = DIAL_TICKS;
        resolving = true;
        int attempt = generation;
        dialler.resolve(address).onComplete(hosts -> {
            resolving = false;
            if (hosts.failed()) {
                notConnected(attempt, hosts.cause());
            } else if (wantsSession()) {
                connect(hosts.result());
            }
        });
    }

    void announce() {
        if (current != null) {
            current.announce();
        }
        if (opening != null) {
            opening.announce();
        }
    }

    void close(DialException why) {
        closed = true;
        if (opening != null) {
            opening.end(why);
        }
        if (current != null) {
            current.end(why);
        }
    }

    private boolean wantsSession() {
        return !closed
                && opening == null
                && !alias
                && status.state() != State.SELF
                && (current == null || current.silentTicks() >= QUIET_TICKS);
    }

    private void connect(List<InetAddress> hosts) {
        int attempt = generation;
        InetAddress host = hosts.get(Math.floorMod(hostChoice, hosts.size()));
        dialler.connect(host, address).onComplete(socket -> open(host, socket), cause -> notConnected(attempt, cause));
    }

    private void open(InetAddress host, NetSocket control) {
        if (!wantsSession()) {
            control.close();
            return;
        }
        generation++;
        reached = host;
        var session = new Session(roster, settings, this);
        opening = session;
        session.attach(Lane.CONTROL, control);
        dialler.connect(host, address)
                .onComplete(
                        bulk -> session.attach(Lane.BULK, bulk),
                        cause -> session.end(DialException.connecting(address, cause)));
    }

    private void notConnected(int attempt, Throwable cause) {
        if (attempt == generation && current == null && !closed) {
            hostChoice++;
            report(DialException.connecting(address, cause));
        }
    }

    @Override
    public void established(Session session, Roster.Route route) {
        if (session.equals(opening)) {
            if (current != null && current.silentTicks() < QUIET_TICKS) {
                session.end(new DialException(State.DISCONNECTED, "the earlier connection recovered"));
                return;
            }
            if (current != null) {
                current.end(new DialException(State.TIMED_OUT, "the connection stalled and is being replaced"));
            }
            opening = null;
            if (lost != null && lost.runId() != route.peer().runId()) {
                reportDead();
            }
            lost = null;
            if (roster.route(route.peer().id()) != null) {
                alias = true;
                connected(route);
                session.end(new DialException(State.DISCONNECTED, "the node is connected through another address"));
                return;
            }
            current = session;
            logger.info("Connected to node {} at {}", route.peer().id(), address);
        }
        connected(route);
        roster.put(route);
    }

    @Override
    public void ended(Session session, DialException why) {
        Peer peer = status.peer();
        if (session.equals(current) && peer != null) {
            current = null;
            lost = peer;
            promptRedials = PROMPT_REDIALS;
            roster.remove(peer);
        } else if (session.equals(opening)) {
            opening = null;
        } else {
            return;
        }
        if (current == null && !closed) {
            report(why);
            if (why.state() == State.DISCONNECTED && promptRedials > 0) {
                promptRedials--;
                dial();
            }
        }
    }

    private void connected(Roster.Route route) {
        ticksUnconnected = 0;
        status = new AddressStatus(
                address,
                State.CONNECTED,
                "connected",
                route.peer(),
                route.control().clockSkewMs());
    }

    private void report(DialException why) {
        ticksToDial = switch (why.state()) {
            case NOT_MUSTER, UNTRUSTED, WRONG_SECRET, OTHER_CLUSTER, INCOMPATIBLE, DUPLICATE_ID -> REJECTED_DIAL_TICKS;
            default -> ticksToDial;
        };
        AddressStatus before = status;
        var now = new AddressStatus(address, why.state(), why.detail(), before.peer(), before.clockSkewMs());
        status = now;
        if (now.state() != before.state()) {
            if (now.state() != State.SELF) {
                logger.warn("Not connected to {}: {}", address, now.detail());
            }
            roster.tell(listener -> listener.unreachable(now));
        }
        if (why.state() == State.REFUSED) {
            reportDead();
        }
    }

    private void reportDead() {
        Peer peer = lost;
        lost = null;
        if (peer != null && roster.route(peer.id()) == null) {
            roster.tell(listener -> listener.dead(peer));
        }
    }
}
