package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.PeerSecret;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogOptions;
import dev.muster.zookeeper.session.Keeper;
import dev.muster.zookeeper.session.Roster;
import dev.muster.zookeeper.tree.TreeMachine;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.ZooKeeper;

/** A standalone log with the ZooKeeper port, in this process and on loopback. */
final class TestServer implements AutoCloseable {
    static final Users OPEN = new Users(false, Map.of(), null, null);

    final int port;
    final PeerSecret secret = PeerSecret.random();
    final TreeMachine machine = new TreeMachine();
    private final Vertx vertx = Vertx.vertx();
    private final LogNode log;
    private final List<AutoCloseable> clients = new ArrayList<>();

    TestServer(Path folder, Users users) throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        log = LogNode.open(folder, List.of(machine), LogOptions.defaults());
        Roster roster = new Roster(log::status);
        new Keeper(log, machine, roster, 100).start(vertx);
        PortOptions options = new PortOptions(
                List.of("127.0.0.1"),
                port,
                null,
                new PortOptions.Timeouts(2000, 500, 120_000),
                0xfffff,
                1000,
                0,
                true,
                Set.copyOf(PortOptions.WORDS),
                users);
        vertx.deployVerticle(
                        new ZooKeeperServer(options, () -> 1 << 30, log, machine, roster, secret, folder, "test", 2))
                .await();
    }

    ZooKeeper client() throws IOException {
        return client(event -> {});
    }

    ZooKeeper client(org.apache.zookeeper.Watcher watcher) throws IOException {
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + port, 60_000, watcher);
        clients.add(client);
        return client;
    }

    /** Connected, with nothing sent yet. */
    RawClient socket() throws IOException {
        RawClient client = new RawClient(port);
        clients.add(client);
        return client;
    }

    RawClient session() throws IOException {
        RawClient client = socket();
        client.connect(0, 60_000, 0, new byte[16]);
        return client;
    }

    String word(String word) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write((word + "\n").getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() throws Exception {
        clients.parallelStream().forEach(client -> {
            try {
                client.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        vertx.close().await();
        log.close();
    }
}
