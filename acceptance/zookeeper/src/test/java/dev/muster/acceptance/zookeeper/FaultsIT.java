package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.Linearizability;
import dev.muster.acceptance.history.LostWrites;
import dev.muster.acceptance.history.Nemesis;
import dev.muster.acceptance.history.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryForever;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Clients and Curator's lock under kills, pauses and partitions. No fault lasts as long as a session's timeout, so no
 * session may expire. {@code -Dmuster.rounds} makes it longer, and {@code -Dmuster.seed} repeats its order of faults.
 */
@Tag("long")
class FaultsIT {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 1);
    private static final long SEED = Long.getLong("muster.seed", System.nanoTime());
    private static final int TIMEOUT_MS = 120_000;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final Workload workload = new Workload();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private final AtomicInteger holders = new AtomicInteger();
    private final AtomicLong turns = new AtomicLong();
    private volatile boolean stopping;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void theLockStaysExclusiveAndTheHistoryKeepsEveryPromise() throws Exception {
        System.out.println("seed " + SEED);
        int port = sandbox.freePort();
        List<Finding> findings = new ArrayList<>();
        try (Cluster cluster = sandbox.cluster(3)) {
            // Low enough that a node which has been away catches up from a snapshot.
            cluster.nodes().forEach(node -> Servers.serve(node, port).set("muster.log.snapshot-bytes", "16k"));
            cluster.start();
            String all = Servers.connectString(cluster.nodes(), port);
            prepare(all);
            for (Node node : cluster.nodes()) {
                // A client of a paused node waits for it, so each node has one of its own. The others roam.
                start(() -> work(Servers.connectString(List.of(node), port)));
                start(() -> work(all));
                start(() -> takeTurns(all));
            }
            var nemesis = new Nemesis(cluster, SEED, workload::acknowledgedWrites, System.out::println);
            for (int round = 0; round < ROUNDS; round++) nemesis.round();
            long before = turns.get();
            eventually(() -> assertThat(turns).as("turns with the lock").hasValueGreaterThan(before + 10));
            stopping = true;
            for (Future<?> client : running) client.get();
            for (Node node : cluster.nodes()) findings.addAll(audit(Servers.connectString(List.of(node), port)));
        } finally {
            threads.shutdownNow();
        }
        var operations = workload.znodes().operations();
        findings.addAll(Linearizability.check(new Znode(), operations));
        System.out.printf(
                "%d operations, %d marks, %d turns with the lock%n",
                operations.size(), workload.marks().operations().size(), turns.get());
        assertThat(findings.stream().limit(5)).as("findings with seed %d", SEED).isEmpty();
    }

    private void start(Callable<?> client) {
        running.add(threads.submit(client));
    }

    private static void prepare(String connectString) throws Exception {
        try (ZooKeeper client = Clients.connect(connectString)) {
            Clients.create(client, Workload.MARKS, "", CreateMode.PERSISTENT);
            for (int key = 0; key < Workload.KEYS; key++)
                Clients.create(client, Workload.key(key), "", CreateMode.PERSISTENT);
        }
    }

    private Void work(String connectString) throws Exception {
        var random = new Random();
        try (ZooKeeper client = Clients.connect(connectString)) {
            client.sync("/");
            while (!stopping) workload.step(client, random);
            assertThat(client.getState().isAlive()).isTrue();
        }
        return null;
    }

    private Void takeTurns(String connectString) throws Exception {
        try (CuratorFramework curator =
                CuratorFrameworkFactory.newClient(connectString, TIMEOUT_MS, TIMEOUT_MS, new RetryForever(200))) {
            curator.start();
            var lock = new InterProcessMutex(curator, "/lock");
            while (!stopping) {
                lock.acquire();
                try {
                    assertThat(holders.incrementAndGet())
                            .as("holders of the lock")
                            .isOne();
                    Thread.sleep(50);
                    turns.incrementAndGet();
                } finally {
                    holders.decrementAndGet();
                    lock.release();
                }
            }
        }
        return null;
    }

    private List<Finding> audit(String address) throws Exception {
        try (ZooKeeper client = Clients.connect(address)) {
            for (int key = 0; key < Workload.KEYS; key++) {
                assertThat(workload.read(client, Workload.key(key), Promise.LINEARIZABLE_READ, new Stat()))
                        .isTrue();
            }
            List<String> found = client.getChildren(Workload.MARKS, false).stream()
                    .map(name -> name.substring(0, name.indexOf('-')))
                    .toList();
            return LostWrites.check(workload.marks().operations(), mark -> mark, address, found);
        }
    }
}
