package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.wire.Hello;
import io.vertx.core.net.NetSocket;
import java.util.EnumMap;
import java.util.Map;

/** The two connections that this node dialled to one run of a peer. They open and end together, on the loop. */
final class Session implements Connection.Owner {
    interface Observer {
        /** Both lanes are open, or the peer has described itself anew. */
        void established(Session session, Roster.Route route);

        void ended(Session session, DialException why);
    }

    private final Roster roster;
    private final TransportSettings settings;
    private final Observer observer;
    private final Map<Lane, Connection> lanes = new EnumMap<>(Lane.class);
    private final Map<Lane, Peer> answers = new EnumMap<>(Lane.class);
    private final Map<Lane, Connection> authenticated = new EnumMap<>(Lane.class);
    private boolean ended;

    Session(Roster roster, TransportSettings settings, Observer observer) {
        this.roster = roster;
        this.settings = settings;
        this.observer = observer;
    }

    void attach(Lane lane, NetSocket socket) {
        if (ended) {
            socket.close();
            return;
        }
        var connection = new Connection(socket, true, settings.secret(), settings.wallClockMs(), this);
        lanes.put(lane, connection);
        connection.start();
    }

    void announce() {
        authenticated.forEach(this::introduce);
    }

    int silentTicks() {
        return lanes.values().stream().mapToInt(Connection::silentTicks).max().orElse(0);
    }

    void end(DialException why) {
        if (!ended) {
            ended = true;
            observer.ended(this, why);
            lanes.values().forEach(connection -> connection.close(why));
        }
    }

    @Override
    public void authenticated(Connection connection) {
        authenticated.put(laneOf(connection), connection);
        introduce(laneOf(connection), connection);
    }

    @Override
    public void hello(Connection connection, Hello hello) {
        Lane lane = laneOf(connection);
        boolean known = answers.put(lane, roster.admit(hello)) != null;
        Peer peer = answers.get(Lane.CONTROL);
        Peer onBulk = answers.get(Lane.BULK);
        Connection control = lanes.get(Lane.CONTROL);
        Connection bulk = lanes.get(Lane.BULK);
        if (peer == null || onBulk == null || control == null || bulk == null || (known && lane == Lane.BULK)) {
            return;
        }
        if (peer.runId() != onBulk.runId()) {
            throw new DialException(
                    State.DISCONNECTED,
                    "two nodes answered at the address; it must lead to one, not to a load balancer");
        }
        observer.established(this, new Roster.Route(peer, control, bulk));
    }

    @Override
    public void received(Connection connection, Frame frame) {
        throw new IllegalStateException("only the dialling end sends messages");
    }

    @Override
    public void closed(Connection connection, DialException why) {
        end(why);
    }

    private void introduce(Lane lane, Connection connection) {
        connection.sendHello(roster.self().toHello().setBulk(lane == Lane.BULK));
    }

    private Lane laneOf(Connection connection) {
        return connection.equals(lanes.get(Lane.CONTROL)) ? Lane.CONTROL : Lane.BULK;
    }
}
