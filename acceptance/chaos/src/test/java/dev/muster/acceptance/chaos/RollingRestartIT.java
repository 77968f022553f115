package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.zookeeper.Sessions;
import dev.muster.acceptance.sdk.Clients;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.ExponentialBackoffRetry;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each node in turn is stopped and started, as the manual says to upgrade. The clients know all nodes, and retry only as
 * their libraries do by themselves. The Nacos SDK has more retries than its default, but may use them only on a connection
 * that it has closed itself.
 */
@Tag("long")
class RollingRestartIT {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 2);
    private static final int CLIENTS_OF_EACH_KIND = 3;
    private static final int CALLS_PER_PHASE = 20;
    private static final int PAUSE_MS = 20;
    private static final Object[] MORE_RETRIES = {"nacos.remote.client.grpc.retry.times", "30"};

    private interface Call {
        void make(int number) throws Exception;
    }

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    private final Loops loops = new Loops();
    private final List<AutoCloseable> open = new ArrayList<>();
    private final Map<String, AtomicInteger> calls = new TreeMap<>();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void noCallFails() throws Exception {
        var evidence = new Evidence("rolling");
        try (var stage = new Stage(sandbox, evidence)) {
            stage.start();
            var sdkLog = new SdkLog();
            try (loops) {
                for (int i = 0; i < CLIENTS_OF_EACH_KIND; i++) {
                    callNacos(stage, "client" + i);
                    callEtcd(stage, "client" + i);
                    callZooKeeper(stage, "client" + i);
                }
                awaitCalls();
                for (int i = 0; i < ROUNDS * stage.nodes().size(); i++) {
                    Node node = stage.nodes().get(i % stage.nodes().size());
                    evidence.note("stopping " + node + ", the "
                            + node.status().path("role").asText());
                    node.stop();
                    evidence.note("starting it");
                    node.start();
                    awaitCalls();
                }
                checkRetries(sdkLog, evidence);
            } finally {
                for (AutoCloseable client : open) client.close();
                failures.forEach(evidence::note);
                evidence.note(failures.size() + " failures in " + calls);
            }
        }
        assertThat(failures).isEmpty();
    }

    private void checkRetries(SdkLog log, Evidence evidence) throws IOException {
        assertThat(log.moves()).as("moves in the SDK's log").isPositive();
        List<String> late = log.failuresPastDefaultRetries();
        evidence.note("the SDK moved %d times, and made %d attempts more than by default"
                .formatted(log.moves(), late.size()));
        late.stream().filter(not(SdkLog::hitClosedChannel)).forEach(failures::add);
    }

    private void callNacos(Stage stage, String name) throws NacosException {
        NamingService naming = clients.naming(stage.nacosAddresses(), MORE_RETRIES);
        repeat("naming " + name, number -> {
            Instance instance = Clients.instance(8001);
            instance.setWeight(1 + number % 1000);
            naming.registerInstance(name, instance);
            assertThat(Clients.ports(naming.getAllInstances(name, false))).contains(8001);
        });
        ConfigService config = clients.config(stage.nacosAddresses(), MORE_RETRIES);
        repeat("config " + name, number -> {
            assertThat(config.publishConfig(name, GROUP, "v" + number))
                    .as("published")
                    .isTrue();
            assertThat(config.getConfig(name, GROUP, 3000)).isEqualTo("v" + number);
        });
    }

    private void callEtcd(Stage stage, String name) {
        Client etcd = Client.builder()
                .endpoints(stage.nodes().stream()
                        .map(node -> "http://" + node.host() + ":" + stage.etcdPort)
                        .toArray(String[]::new))
                .build();
        open.add(etcd);
        ByteSequence key = ByteSequence.from(name, UTF_8);
        repeat("etcd " + name, number -> {
            ByteSequence value = ByteSequence.from("v" + number, UTF_8);
            etcd.getKVClient().put(key, value).get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            var found = etcd.getKVClient().get(key).get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(found.getKvs().get(0).getValue()).isEqualTo(value);
        });
    }

    /** The znode is ephemeral, so the session must last too. */
    private void callZooKeeper(Stage stage, String name) throws Exception {
        CuratorFramework curator = CuratorFrameworkFactory.newClient(
                Sessions.connectString(stage.nodes(), stage.zooKeeperPort), new ExponentialBackoffRetry(1000, 3));
        open.add(curator);
        curator.start();
        String path = curator.create().withMode(CreateMode.EPHEMERAL).forPath("/" + name);
        repeat("ZooKeeper " + name, number -> {
            byte[] value = ("v" + number).getBytes(UTF_8);
            curator.setData().forPath(path, value);
            assertThat(curator.getData().forPath(path)).isEqualTo(value);
        });
    }

    private void repeat(String client, Call call) {
        var count = new AtomicInteger();
        calls.put(client, count);
        loops.repeat(() -> {
            try {
                call.make(count.incrementAndGet());
            } catch (Exception | AssertionError e) {
                failures.add("%s at %.3f s: %s".formatted(client, History.nowNanos() / 1e9, e));
            }
            Thread.sleep(PAUSE_MS);
        });
    }

    private void awaitCalls() {
        calls.forEach((client, count) -> {
            int before = count.get();
            eventually(() -> assertThat(count).as("calls of %s", client).hasValueGreaterThan(before + CALLS_PER_PHASE));
        });
    }
}
