package dev.muster.acceptance.history.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** Opens sessions of ZooKeeper's own client, and closes them together. One thread. */
public final class Sessions implements AutoCloseable {
    /** Longer than any fault, so that no session may expire. The nodes must allow it. */
    public static final int TIMEOUT_MS = 120_000;

    private final int port;
    private final List<ZooKeeper> open = new ArrayList<>();

    public Sessions(int port) {
        this.port = port;
    }

    public static String connectString(List<Node> nodes, int port) {
        return nodes.stream().map(node -> node.host() + ":" + port).collect(Collectors.joining(","));
    }

    public ZooKeeper open(List<Node> nodes) {
        return open(nodes, TIMEOUT_MS);
    }

    /** Returns once the session shows all that was written before. */
    public ZooKeeper open(List<Node> nodes, int timeoutMs) {
        try {
            var client = new ZooKeeper(connectString(nodes, port), timeoutMs, event -> {});
            open.add(client);
            eventually(() -> client.sync("/"));
            return client;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates an empty znode, also through a loss of the connection. */
    public static void ensure(ZooKeeper client, String path, CreateMode mode) {
        eventually(() -> {
            try {
                client.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, mode);
            } catch (KeeperException.NodeExistsException byAnEarlierTry) {
                assertThat(byAnEarlierTry.getPath()).isEqualTo(path);
            }
        });
    }

    /** Drops the connection without a word, as a client that crashes does. */
    public static void abandon(ZooKeeper client) {
        client.getTestable().injectSessionExpiration();
    }

    /** All at once, as each takes a tenth of a second. */
    @Override
    public void close() {
        open.parallelStream().forEach(client -> {
            try {
                client.close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        open.clear();
    }
}
