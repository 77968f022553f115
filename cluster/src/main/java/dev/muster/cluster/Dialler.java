package dev.muster.cluster;

import dev.muster.cluster.tls.Tls;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens sockets to peer ports. Results arrive on the caller's event loop. */
final class Dialler {
    private static final int CONNECT_TIMEOUT_MS = 2000;

    private final Vertx vertx;
    private final NetClient unbound;
    private final NetClient bound;
    private final @Nullable InetAddress source;
    private final Function<String, List<InetAddress>> resolver;
    private final @Nullable Tls tls;

    /** Sockets leave from the source address wherever it can reach, so that firewalls see the node's own address. */
    Dialler(
            Vertx vertx,
            @Nullable InetAddress source,
            Function<String, List<InetAddress>> resolver,
            @Nullable Tls tls) {
        this.tls = tls;
        this.resolver = resolver;
        this.vertx = vertx;
        this.source = source;
        var options = new NetClientOptions().setConnectTimeout(CONNECT_TIMEOUT_MS);
        unbound = vertx.createNetClient(options);
        bound = source == null
                ? unbound
                : vertx.createNetClient(new NetClientOptions(options).setLocalAddress(source.getHostAddress()));
    }

    /** Asks the resolver each time, off the event loop. Fails with an unknown host rather than be empty. */
    Future<List<InetAddress>> resolve(NodeAddress address) {
        return vertx.executeBlocking(
                () -> {
                    List<InetAddress> all = resolver.apply(address.host());
                    if (all.isEmpty()) {
                        throw new UnknownHostException(address.host());
                    }
                    List<InetAddress> preferred =
                            all.stream().filter(this::reachableFromSource).toList();
                    return preferred.isEmpty() ? all : preferred;
                },
                false);
    }

    Future<NetSocket> connect(InetAddress host, NodeAddress address) {
        NetClient client = reachableFromSource(host) ? bound : unbound;
        var options = new ConnectOptions()
                .setRemoteAddress(SocketAddress.inetSocketAddress(new InetSocketAddress(host, address.peerPort())));
        if (tls != null) {
            options.setSsl(true).setSslOptions(tls.peerConnection()).setHost(address.host());
        }
        return client.connect(options);
    }

    Future<?> close() {
        return Future.join(unbound.close(), bound.close());
    }

    private boolean reachableFromSource(InetAddress target) {
        return source != null
                && source.getAddress().length == target.getAddress().length
                && (target.isLoopbackAddress() || !source.isLoopbackAddress());
    }
}
