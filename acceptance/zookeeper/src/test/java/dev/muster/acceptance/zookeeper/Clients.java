package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** ZooKeeper's own client. */
public final class Clients {
    static final int SESSION_TIMEOUT_MS = 120_000;

    private Clients() {}

    static ZooKeeper connect(String connectString, Watcher watcher) throws IOException {
        return connected(new ZooKeeper(connectString, SESSION_TIMEOUT_MS, watcher));
    }

    static ZooKeeper connected(ZooKeeper client) {
        eventually(() -> assertThat(client.getState()).isEqualTo(ZooKeeper.States.CONNECTED));
        return client;
    }

    static ZooKeeper connect(String connectString) throws IOException {
        return connect(connectString, event -> {});
    }

    public static ZooKeeper superUser(String connectString, String login) throws IOException {
        ZooKeeper client = connect(connectString);
        client.addAuthInfo("digest", login.getBytes(UTF_8));
        return client;
    }

    static String create(ZooKeeper client, String path, String data, CreateMode mode)
            throws KeeperException, InterruptedException {
        return client.create(path, data.getBytes(UTF_8), Ids.OPEN_ACL_UNSAFE, mode);
    }

    static String read(ZooKeeper client, String path) throws KeeperException, InterruptedException {
        return new String(client.getData(path, false, null), UTF_8);
    }
}
