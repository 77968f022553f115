package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.wire.Hello;
import io.netty.channel.Channel;
import io.vertx.core.Future;
import io.vertx.core.net.NetSocket;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The connections that other nodes dialled to this node, on the loop. */
final class Acceptor implements Connection.Owner, PeerListener {
    static final int MAX_HANDSHAKES = 128;
    private static final int MAX_CALLERS = 1024;

    private static final class Caller {
        final long serial;
        final boolean bulk;
        Peer peer;
        boolean inUse;

        Caller(long serial, boolean bulk, Peer peer) {
            this.serial = serial;
            this.bulk = bulk;
            this.peer = peer;
        }

        boolean sharesLaneWith(Caller other) {
            return peer.runId() == other.peer.runId() && bulk == other.bulk;
        }
    }

    private final Roster roster;
    private final TransportSettings settings;
    private final Handlers handlers;
    private final Consumer<Peer> onDialledBy;
    private final Set<Connection> handshakes = new LinkedHashSet<>();
    private final Map<Connection, Caller> callers = new HashMap<>();
    private final Set<Channel> ports = new HashSet<>();
    private long lastSerial;

    Acceptor(Roster roster, TransportSettings settings, Handlers handlers, Consumer<Peer> onDialledBy) {
        this.roster = roster;
        this.settings = settings;
        this.handlers = handlers;
        this.onDialledBy = onDialledBy;
    }

    void accept(NetSocket socket) {
        if (handshakes.size() >= MAX_HANDSHAKES) {
            // The oldest gives way, so that idle strangers cannot keep peers out.
            handshakes.iterator().next().close(new DialException(State.TIMED_OUT, "too many handshakes"));
        }
        var connection = new Connection(socket, false, settings.secret(), settings.wallClockMs(), this);
        ports.add(connection.channel().parent());
        handshakes.add(connection);
        connection.start();
    }

    void announce() {
        callers.keySet()
                .forEach(connection -> connection.sendHello(roster.self().toHello()));
    }

    /**
     * Closes the ports that peers use while their connections are still open, so that their first redial is refused.
     * Vert.x, left to close them, goes on accepting for a moment and logs each such connection as an error.
     */
    Future<?> stopListening() {
        return Future.join(ports.stream()
                .map(port -> Future.future(closed -> {
                    var unused = port.close().addListener(done -> closed.complete());
                }))
                .toList());
    }

    void close(DialException why) {
        List.copyOf(handshakes).forEach(connection -> connection.close(why));
        List.copyOf(callers.keySet()).forEach(connection -> connection.close(why));
    }

    @Override
    public void authenticated(Connection connection) {}

    @Override
    public void hello(Connection connection, Hello hello) {
        boolean first = handshakes.remove(connection);
        if (first) {
            if (callers.size() >= MAX_CALLERS) {
                throw new DialException(State.DISCONNECTED, "too many connections");
            }
            // Also to a node about to be refused, which then reaches the same verdict and can name the cause.
            connection.sendHello(roster.self().toHello().setDuplicateId(roster.isDuplicate(hello)));
        }
        Peer peer = roster.admit(hello);
        callers.computeIfAbsent(connection, unused -> new Caller(++lastSerial, hello.getBulk(), peer)).peer = peer;
        if (first) {
            onDialledBy.accept(peer);
        }
    }

    @Override
    public void received(Connection connection, Frame frame) {
        Caller caller = callers.get(connection);
        if (caller == null) {
            return;
        }
        if (!caller.inUse) {
            // The peer has moved to this connection; what is stuck in its last one must not arrive out of order.
            closeCallers(other -> other.serial < caller.serial && other.sharesLaneWith(caller));
            caller.inUse = true;
        }
        handlers.dispatch(connection, caller.peer, frame);
    }

    @Override
    public void closed(Connection connection, DialException why) {
        handshakes.remove(connection);
        callers.remove(connection);
    }

    /** Whatever a former run still has in flight must not arrive after its successor is up. */
    @Override
    public void up(Peer peer) {
        closeCallers(caller -> caller.peer.id().equals(peer.id()) && caller.peer.runId() != peer.runId());
    }

    private void closeCallers(Predicate<Caller> outdated) {
        Map.copyOf(callers).forEach((connection, caller) -> {
            if (outdated.test(caller)) {
                connection.close(new DialException(State.DISCONNECTED, "a newer connection replaces this one"));
            }
        });
    }
}
