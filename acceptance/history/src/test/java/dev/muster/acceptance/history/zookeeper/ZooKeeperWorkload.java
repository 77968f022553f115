package dev.muster.acceptance.history.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.Linearizability;
import dev.muster.acceptance.history.LostWrites;
import dev.muster.acceptance.history.Operation;
import dev.muster.acceptance.history.Plan;
import dev.muster.acceptance.history.Promise;
import dev.muster.acceptance.history.Tally;
import dev.muster.acceptance.history.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Sessions that read and write znodes, leave marks and watch them. None may expire. */
public final class ZooKeeperWorkload implements Workload {
    private static final int KEYS = 64;
    /** Bounds the search of each key's history. */
    private static final int CALLS_PER_KEY = 300;

    private final Plan plan;
    private final int port;
    private final String marksPath;
    private final Sessions sessions;
    private final ZooKeeper operator;
    private final Loops loops = new Loops();
    private final List<Watches> watches = new ArrayList<>();
    private final History<Znode.Call, String> znodes = new History<>();
    private final History<String, String> marks = new History<>();
    private final AtomicLong calls = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();

    public ZooKeeperWorkload(Plan plan, int port) {
        this.plan = plan;
        this.port = port;
        marksPath = "/" + plan.name() + "/marks";
        sessions = new Sessions(port);
        operator = sessions.open(plan.nodes());
        Sessions.ensure(operator, "/" + plan.name(), CreateMode.PERSISTENT);
        Sessions.ensure(operator, marksPath, CreateMode.PERSISTENT);
        for (int key = 0; key < KEYS; key++) Sessions.ensure(operator, key(key), CreateMode.PERSISTENT);
        var seeds = new Random(plan.seed());
        for (Node node : plan.nodes()) {
            // A client of a paused node waits for it, so each node has one of its own. The others roam.
            for (ZooKeeper client : List.of(sessions.open(List.of(node)), sessions.open(plan.nodes()))) {
                watches.add(new Watches(client, marksPath));
                var random = new Random(seeds.nextLong());
                loops.repeat(() -> plan.pause(random, step(client, random)));
            }
        }
    }

    private String key(long number) {
        return "/" + plan.name() + "/key" + number % KEYS;
    }

    private Answer<String> step(ZooKeeper client, Random random) {
        assertThat(client.getState().isAlive()).as("%s is alive", client).isTrue();
        if (!client.getState().isConnected()) return new Answer.Failed<>("not connected");
        long number = calls.incrementAndGet();
        String key = key(number / CALLS_PER_KEY);
        // Also the key before, where writes with no answer are.
        String recent = key(Math.max(0, number / CALLS_PER_KEY - random.nextInt(2)));
        String data = "v" + number;
        return switch (random.nextInt(5)) {
            case 0 -> write(client, key, new Znode.Call(data, -1));
            case 1 -> {
                var seen = new Stat();
                Answer<String> answer = read(client, key, Promise.LOCAL_READ, seen);
                yield answer instanceof Answer.Ok
                        ? write(client, key, new Znode.Call(data, seen.getVersion()))
                        : answer;
            }
            case 2 -> read(client, recent, Promise.LINEARIZABLE_READ, new Stat());
            case 3 -> read(client, recent, Promise.LOCAL_READ, new Stat());
            default -> mark(client, data);
        };
    }

    /** A plain read may be old, but never older than what its session has seen. One after a sync is current. */
    private Answer<String> read(ZooKeeper client, String key, Promise promise, Stat stat) {
        Callable<String> call = () -> {
            if (promise == Promise.LINEARIZABLE_READ) client.sync(key);
            return new Znode.State(new String(client.getData(key, false, stat), UTF_8), stat.getVersion()).toString();
        };
        return znodes.record(key, Znode.READ, () -> answer(client, promise, call));
    }

    private Answer<String> write(ZooKeeper client, String key, Znode.Call write) {
        Callable<String> call = () -> {
            Stat stat = client.setData(key, write.data().getBytes(UTF_8), write.version());
            return new Znode.State(write.data(), stat.getVersion()).toString();
        };
        Answer<String> answer = znodes.record(key, write, () -> answer(client, Promise.WRITE, call));
        // Each unknown write doubles the search of all later writes, because the version counts it. So all move on.
        if (answer instanceof Answer.Unknown) {
            calls.updateAndGet(number ->
                    key(number / CALLS_PER_KEY).equals(key) ? (number / CALLS_PER_KEY + 1) * CALLS_PER_KEY : number);
        }
        return answer;
    }

    private Answer<String> mark(ZooKeeper client, String mark) {
        Callable<String> call = () -> client.create(
                marksPath + "/" + mark + "-", new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL);
        return marks.record(marksPath, mark, () -> answer(client, Promise.WRITE, call));
    }

    private Answer<String> answer(ZooKeeper client, Promise promise, Callable<String> call) {
        String session = "session " + Long.toHexString(client.getSessionId());
        try {
            var done = new Answer.Ok<>(call.call(), promise, session);
            if (promise == Promise.WRITE) acknowledged.incrementAndGet();
            return done;
        } catch (KeeperException.BadVersionException e) {
            return new Answer.Ok<>(Znode.MISMATCH, promise, session);
        } catch (KeeperException.ConnectionLossException e) {
            return promise == Promise.WRITE
                    ? new Answer.Unknown<>("connection loss")
                    : new Answer.Failed<>("connection loss");
        } catch (Exception e) {
            throw new IllegalStateException(session + " failed", e);
        }
    }

    @Override
    public long acknowledgedWrites() {
        return acknowledged.get();
    }

    @Override
    public void stop() {
        Tally.awaitEnough(
                znodes,
                call -> call.answer() instanceof Answer.Ok<String> ok
                        ? ok.promise().name()
                        : "no answer",
                List.of("WRITE", "LINEARIZABLE_READ", "LOCAL_READ"));
        loops.close();
        eventually(() -> {
            int children = children(operator).size();
            watches.forEach(session -> session.assertHasCounted(children));
        });
        // Every session is connected now, so each persistent watch must tell of one more.
        eventually(
                () -> assertThat(mark(operator, "v" + calls.incrementAndGet())).isInstanceOf(Answer.Ok.class));
        eventually(() -> {
            int last = children(operator).size() - 1;
            watches.forEach(session -> session.assertWasToldOf(last));
        });
        close();
    }

    private List<String> children(ZooKeeper client) throws KeeperException, InterruptedException {
        client.sync(marksPath);
        return client.getChildren(marksPath, false);
    }

    @Override
    public List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        try (var auditors = new Sessions(port)) {
            for (Node node : plan.nodes()) findings.addAll(audit(node, auditors.open(List.of(node))));
        }
        watches.forEach(session -> findings.addAll(session.check()));
        findings.addAll(0, Linearizability.check(new Znode(), znodes.operations()));
        return findings;
    }

    private List<Finding> audit(Node node, ZooKeeper client) {
        for (int i = 0; i < KEYS; i++) {
            String key = key(i);
            eventually(() -> assertThat(read(client, key, Promise.LINEARIZABLE_READ, new Stat()))
                    .isInstanceOf(Answer.Ok.class));
        }
        List<String> found = new ArrayList<>();
        eventually(() -> children(client).forEach(name -> found.add(name.substring(0, name.indexOf('-')))));
        return LostWrites.check(marks.operations(), mark -> mark, node.host(), found);
    }

    @Override
    public List<? extends Operation<?, ?>> operations() {
        return Stream.<Operation<?, ?>>concat(znodes.operations().stream(), marks.operations().stream())
                .toList();
    }

    @Override
    public void close() {
        try (sessions) {
            loops.close();
        }
    }
}
