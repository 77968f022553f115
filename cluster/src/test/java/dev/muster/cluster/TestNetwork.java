package dev.muster.cluster;

import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/**
 * Loopback addresses for numbered nodes, with links that can be cut. Node n advertises 127.0.1.n, where a relay passes
 * its traffic on to 127.0.2.n. Because of the relay, a stopped node does not refuse connections until {@link #unplug}.
 */
public final class TestNetwork implements AutoCloseable {
    private record Wire(Set<String> ends, NetSocket near, NetSocket far) {}

    private static final Set<ServerSocket> MARKERS = ConcurrentHashMap.newKeySet();

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final NetClient client = vertx.createNetClient();
    private final int port = freeMainPort();
    private final Map<Integer, NetServer> relays = new HashMap<>();
    private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
    private final Set<Set<String>> cuts = ConcurrentHashMap.newKeySet();

    /**
     * A main port whose peer port is free, and stays so while its nodes are down: it lies below the ports that the kernel
     * hands out, and a socket on the next port keeps other tests off it for as long as this JVM runs.
     */
    public static int freeMainPort() {
        for (int attempt = 1; ; attempt++) {
            int peerPort = 2000 + 2 * ThreadLocalRandom.current().nextInt(3000);
            try {
                MARKERS.add(new ServerSocket(peerPort + 1, 1, InetAddress.getLoopbackAddress()));
                new ServerSocket(peerPort).close();
                return peerPort - NodeAddress.PEER_PORT_OFFSET;
            } catch (IOException taken) {
                if (attempt == 100) throw new UncheckedIOException(taken);
            }
        }
    }

    public NodeAddress address(int node) {
        return new NodeAddress("127.0.1." + node, port);
    }

    /** The settings for a node's transport; all nodes share one secret. */
    public TransportSettings plug(int node, LongSupplier wallClockMs) {
        NodeAddress address = address(node);
        String hidden = "127.0.2." + node;
        awaitFree(hidden);
        relays.computeIfAbsent(
                node,
                unused -> vertx.createNetServer()
                        .connectHandler(near -> relay(near, address, hidden))
                        .listen(address.peerPort(), address.host())
                        .await());
        return new TransportSettings(
                address, List.of(hidden), new PeerSecret("test", "secret"), "test", wallClockMs, null);
    }

    /** Makes the node's address refuse connections. */
    public void unplug(int node) {
        relays.remove(node).close().await();
        awaitFree(address(node).host());
    }

    /** A closed listener keeps its port until its selector next runs, which is after the close has been reported. */
    private void awaitFree(String host) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .ignoreException(BindException.class)
                .untilAsserted(() ->
                        new ServerSocket(port + NodeAddress.PEER_PORT_OFFSET, 1, InetAddress.getByName(host)).close());
    }

    /** Open connections between the two go silent for good, and new ones fail until {@link #heal}. */
    public void cut(int one, int other) {
        Set<String> ends = ends(address(one).host(), address(other).host());
        cuts.add(ends);
        wires.stream().filter(wire -> wire.ends.equals(ends)).forEach(wire -> {
            wire.near.handler(lost -> {}).endHandler(null);
            wire.far.handler(lost -> {}).endHandler(null);
        });
    }

    public void heal() {
        cuts.clear();
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void relay(NetSocket near, NodeAddress address, String hidden) {
        Set<String> ends = ends(near.remoteAddress().hostAddress(), address.host());
        near.pause().exceptionHandler(ignored -> {});
        client.connect(address.peerPort(), hidden)
                .onComplete(
                        far -> {
                            var wire = new Wire(ends, near, far);
                            wires.add(wire);
                            if (cuts.contains(ends)) {
                                near.close();
                                far.close();
                            } else {
                                near.pipeTo(far);
                                far.pipeTo(near);
                            }
                        },
                        refused -> near.close());
    }

    private static Set<String> ends(String one, String other) {
        return Set.copyOf(List.of(one, other));
    }
}
