package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.listener.EventListener;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.etcd.Duplex;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.acceptance.history.zookeeper.Sessions;
import dev.muster.acceptance.sdk.Clients;
import dev.muster.acceptance.sdk.Contents;
import dev.muster.etcd.api.WatchResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/**
 * Makes and drops connections, instances, configs, listeners, leases, sessions and watches, so that the data is no
 * larger afterwards. Names are new each time, except where the node is meant to remember them for long: services have a
 * timeline, and a deregistered address is kept for an hour. A call that fails ends its loop.
 */
final class Churn implements AutoCloseable {
    private static final int SERVICES = 3;
    private static final int ADDRESSES = 200;
    private static final int LIFETIME_SECONDS = 10;
    private static final String CONTENT = "x".repeat(8000);

    private interface Cycle {
        void run(int number, Node node) throws Exception;
    }

    private final Stage stage;
    private final Loops loops = new Loops();
    private final Map<String, AtomicInteger> cycles = new TreeMap<>();
    private final NamingService naming;
    private final ConfigService config;

    Churn(Stage stage, Clients clients) throws NacosException {
        this.stage = stage;
        naming = clients.naming(stage.nacosAddresses());
        config = clients.config(stage.nacosAddresses());
        stage.nodes().get(0).api().createUnprobed("persistent");
        repeat("SDK connections", 500, this::connect);
        repeat("subscriptions", 50, this::subscribe);
        repeat("HTTP instances", 50, Churn::register);
        repeat("configs", 50, this::publish);
        repeat("leases", 50, this::lease);
        repeat("sessions", 50, this::session);
    }

    private void repeat(String name, int pauseMs, Cycle cycle) {
        var count = new AtomicInteger();
        cycles.put(name, count);
        List<Node> nodes = stage.nodes();
        loops.repeat(() -> {
            cycle.run(count.get(), nodes.get(count.get() % nodes.size()));
            count.incrementAndGet();
            Thread.sleep(pauseMs);
        });
    }

    private static String service(int number) {
        return "service" + number % SERVICES;
    }

    /** The clients leave with their instance, subscription and listener in place. */
    private void connect(int number, Node node) throws Exception {
        var clients = new Clients();
        try {
            NamingService provider = clients.naming(node.address());
            provider.registerInstance(service(number), Clients.instance(1000 + number % ADDRESSES));
            provider.subscribe(service(number + 1), event -> {});
            Contents.listen(clients.config(node.address()), "unwritten" + number);
        } finally {
            clients.afterEach(null);
        }
    }

    private void subscribe(int number, Node unused) throws NacosException {
        EventListener listener = event -> {};
        Instance instance = Clients.instance(2000 + number % ADDRESSES);
        naming.subscribe(service(number), listener);
        naming.registerInstance(service(number), instance);
        naming.deregisterInstance(service(number), instance);
        naming.unsubscribe(service(number), listener);
    }

    /** Every tenth heartbeat instance is left to expire. */
    private static void register(int number, Node node) {
        int port = 3000 + number % ADDRESSES;
        node.api().register(service(number), port);
        if (number % 10 != 0) node.api().deregister(service(number), port);
        port = 1 + number % 60_000;
        node.api().register("persistent", port, "ephemeral", false);
        node.api().deregister("persistent", port, "ephemeral", false);
    }

    private void publish(int number, Node node) throws NacosException {
        String dataId = "config" + number;
        var listener = new Contents();
        config.addListener(dataId, GROUP, listener);
        node.api().publish(dataId, CONTENT);
        node.api().remove(dataId);
        config.removeListener(dataId, GROUP, listener);
    }

    /** The connection closes with its watch open, and the lease is left to expire. */
    private void lease(int number, Node node) {
        try (Grpc etcd = stage.etcd(node)) {
            Duplex<WatchResponse> watch = etcd.watch().read().send(Grpc.watchAllFrom(0));
            etcd.putLeased("leased" + number, LIFETIME_SECONDS);
            etcd.put("key" + number, "value");
            etcd.delete("key" + number);
            eventually(() -> assertThat(watch.replies()).isNotEmpty());
        }
    }

    /** Every other session is left to expire. Each has watches that never fire. */
    private void session(int number, Node node) throws Exception {
        try (var sessions = new Sessions(stage.zooKeeperPort)) {
            ZooKeeper client = sessions.open(List.of(node), LIFETIME_SECONDS * 1000);
            client.exists("/absent" + number, true);
            client.addWatch("/tree" + number, AddWatchMode.PERSISTENT_RECURSIVE);
            client.create("/ephemeral" + number, new byte[100], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
            client.create("/znode" + number, new byte[100], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            client.getData("/znode" + number, true, null);
            client.delete("/znode" + number, -1);
            if (number % 2 == 0) Sessions.abandon(client);
        }
    }

    /** How often each loop has run. It throws what any has thrown. */
    Map<String, Integer> cycles() {
        loops.assertRunning();
        Map<String, Integer> counts = new TreeMap<>();
        cycles.forEach((name, count) -> counts.put(name, count.get()));
        return counts;
    }

    @Override
    public void close() {
        loops.close();
    }
}
