package dev.muster.cluster;

import com.google.protobuf.ByteString;
import dev.muster.cluster.wire.Hello;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetSocket;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A command-line tool's connection to one node's peer port. It knows the secret but is not a member. Any thread. */
public final class PeerClient implements AutoCloseable {
    private final Dialler dialler;
    private final Connection connection;
    private final Peer node;

    private PeerClient(Dialler dialler, Connection connection, Peer node) {
        this.dialler = dialler;
        this.connection = connection;
        this.node = node;
    }

    /** Tries once. Fails within seconds, with a {@link DialException}. */
    public static CompletableFuture<PeerClient> connect(Vertx vertx, NodeAddress address, PeerSecret secret) {
        var opening = new Opening(new Dialler(vertx, null), new CompletableFuture<>());
        vertx.runOnContext(unused -> opening.dialler
                .resolve(address)
                .compose(hosts -> connectToAny(opening.dialler, hosts, address))
                .onComplete(
                        socket -> new Connection(socket, true, secret, System::currentTimeMillis, opening).start(),
                        cause -> opening.fail(DialException.connecting(address, cause))));
        return opening.result;
    }

    /** The node as it described itself when the connection opened. */
    public Peer node() {
        return node;
    }

    /** How far the node's wall clock is ahead of this machine's. */
    public long clockSkewMs() {
        return connection.clockSkewMs();
    }

    /** Calls the node's {@link PeerTransport#onToolRequest} handler. Fails with a {@link PeerException}. */
    public CompletableFuture<ByteString> request(int channel, ByteString payload, Duration timeout) {
        return connection.request(channel, payload, timeout);
    }

    @Override
    public void close() {
        dialler.close();
    }

    private static Future<NetSocket> connectToAny(Dialler dialler, List<InetAddress> hosts, NodeAddress address) {
        Future<NetSocket> socket = dialler.connect(hosts.get(0), address);
        for (InetAddress next : hosts.subList(1, hosts.size())) {
            socket = socket.recover(unused -> dialler.connect(next, address));
        }
        return socket;
    }

    private record Opening(Dialler dialler, CompletableFuture<PeerClient> result) implements Connection.Owner {
        @Override
        public void authenticated(Connection connection) {
            connection.sendHello(Hello.newBuilder());
        }

        @Override
        public void hello(Connection connection, Hello hello) {
            Connection.checkProtocol(hello);
            result.complete(new PeerClient(dialler, connection, Peer.from(hello)));
        }

        @Override
        public void received(Connection connection, Frame frame) {
            throw new IllegalStateException("a node sends a tool only replies");
        }

        @Override
        public void closed(Connection connection, DialException why) {
            fail(why);
        }

        void fail(DialException why) {
            dialler.close();
            result.completeExceptionally(why);
        }
    }
}
