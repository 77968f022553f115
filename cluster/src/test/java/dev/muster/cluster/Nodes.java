package dev.muster.cluster;

import static org.awaitility.Awaitility.await;

import dev.muster.cluster.AddressStatus.State;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts transports on loopback addresses, each on an event loop of its own, and stops them after each test. */
abstract class Nodes {
    static final PeerSecret SECRET = new PeerSecret("test", "secret");
    static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path folder;

    final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(4));
    /** Host names that only these transports know, and the node that each stands for. */
    final Map<String, Integer> names = new ConcurrentHashMap<>();

    private final int port = TestNetwork.freeMainPort();
    private final List<Node> started = new ArrayList<>();

    record Node(PeerTransport transport, Identity identity, List<String> events) implements PeerListener {
        NodeId id() {
            return identity.nodeId();
        }

        NodeAddress address() {
            return transport.self().address();
        }

        AddressStatus awaitState(NodeAddress address, State state) {
            return await().pollInterval(Duration.ofMillis(10))
                    .atMost(PATIENCE)
                    .until(
                            () -> transport.addresses().stream()
                                    .filter(status -> status.address().equals(address) && status.state() == state)
                                    .findAny(),
                            found -> found.isPresent())
                    .orElseThrow();
        }

        void awaitEvents(String... expected) {
            await().pollInterval(Duration.ofMillis(10))
                    .atMost(PATIENCE)
                    .until(() -> List.copyOf(events), List.of(expected)::equals);
        }

        @Override
        public void up(Peer peer) {
            events.add("up");
        }

        @Override
        public void down(Peer peer) {
            events.add("down");
        }

        @Override
        public void dead(Peer peer) {
            events.add("dead");
        }

        @Override
        public void changed(Peer peer) {
            events.add("changed");
        }
    }

    NodeAddress address(int node) {
        return new NodeAddress("127.0.0." + node, port);
    }

    TransportSettings settings(int node, PeerSecret secret, long skewMs) {
        return new TransportSettings(
                address(node),
                List.of(address(node).host()),
                secret,
                "1.2.3",
                () -> System.currentTimeMillis() + skewMs,
                null);
    }

    Node start(int node) throws IOException {
        return start(node, settings(node, SECRET, 0));
    }

    Node start(int dataFolder, TransportSettings settings) throws IOException {
        Identity identity = Identity.open(folder.resolve("node" + dataFolder));
        var node = new Node(
                new PeerTransport(vertx, identity, settings, this::resolve), identity, new CopyOnWriteArrayList<>());
        started.add(node);
        node.transport.addListener(node);
        node.transport.start();
        return node;
    }

    private List<InetAddress> resolve(String host) {
        Integer node = names.get(host);
        return Hosts.resolve(node == null ? host : address(node).host());
    }

    static void connect(Node one, Node other) {
        one.transport.dial(other.address());
        one.awaitEvents("up");
        other.awaitEvents("up");
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(condition);
    }

    @AfterEach
    void stop() {
        started.forEach(node -> node.transport.close());
        vertx.close().await();
    }
}
