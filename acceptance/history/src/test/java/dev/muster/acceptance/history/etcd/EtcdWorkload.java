package dev.muster.acceptance.history.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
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
import dev.muster.acceptance.history.Sequences;
import dev.muster.acceptance.history.Tally;
import dev.muster.acceptance.history.Workload;
import dev.muster.etcd.api.Event;
import dev.muster.etcd.api.KeyValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Clients that contend for two keys at a time, and a watcher of everything on each node. Whoever else writes to etcd
 * meanwhile must change one key at a time, and compact nothing.
 */
public final class EtcdWorkload implements Workload {
    private static final int WORKERS_PER_NODE = 4;
    /** The workers move on to fresh keys, so that the search of each key stays small. */
    private static final int OPERATIONS_PER_KEY_PAIR = 200;

    private static final Cell.Command GET = new Cell.Command(Cell.Kind.GET, "", "");

    private final Plan plan;
    private final int port;
    private final History<Cell.Command, String> history = new History<>();
    private final Loops workers = new Loops();
    private final Loops watching = new Loops();
    private final List<Grpc> connections = new ArrayList<>();
    private final Map<Node, Follower> followers = new LinkedHashMap<>();
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();
    private final Map<String, String> lastWritten = new ConcurrentHashMap<>();
    private final long start;
    private long end;

    public EtcdWorkload(Plan plan, int port) {
        this.plan = plan;
        this.port = port;
        plan.nodes().forEach(node -> connections.add(new Grpc(node.host(), port)));
        start = revision();
        var seeds = new Random(plan.seed());
        for (Node node : plan.nodes()) {
            var client = new CellClient(connections.get(followers.size()), node.host());
            var follower = new Follower(client.grpc(), start);
            followers.put(node, follower);
            watching.repeat(follower::poll);
            for (int i = 0; i < WORKERS_PER_NODE; i++) {
                var random = new Random(seeds.nextLong());
                workers.repeat(() -> plan.pause(random, work(client, random)));
            }
        }
    }

    private long revision() {
        var revision = new AtomicLong();
        eventually(() -> revision.set(connections.get(0).delete("none")));
        return revision.get();
    }

    private Answer<String> work(CellClient client, Random random) {
        long number = begun.incrementAndGet();
        String key = plan.name() + "/" + number / OPERATIONS_PER_KEY_PAIR + "-" + random.nextInt(2);
        Cell.Command command = switch (random.nextInt(10)) {
            case 0, 1 -> new Cell.Command(Cell.Kind.PUT, "", "v" + number);
            case 2, 3, 4 -> new Cell.Command(Cell.Kind.SWAP, lastWritten.getOrDefault(key, "none"), "v" + number);
            case 5 -> new Cell.Command(Cell.Kind.DELETE, "", "");
            default -> GET;
        };
        Answer<String> answer = history.record(key, command, () -> client.send(key, command));
        if (answer instanceof Answer.Ok<String> ok
                && ok.output().equals(Cell.DONE)
                && !command.value().isEmpty()) {
            acknowledged.incrementAndGet();
            lastWritten.put(key, command.value());
        }
        return answer;
    }

    @Override
    public long acknowledgedWrites() {
        return acknowledged.get();
    }

    @Override
    public void stop() {
        Tally.awaitEnough(
                history,
                EtcdWorkload::kindOf,
                List.of("GET done", "PUT done", "SWAP done", "SWAP mismatch", "DELETE done"));
        workers.close();
        end = revision();
        watching.assertRunning();
        eventually(() -> followers.forEach((node, follower) ->
                assertThat(follower.revision()).as("the watcher on %s", node).isGreaterThanOrEqualTo(end)));
        close();
    }

    private static String kindOf(Operation<Cell.Command, String> operation) {
        String outcome = operation.answer() instanceof Answer.Ok<String> ok
                ? (ok.output().equals(Cell.MISMATCH) ? Cell.MISMATCH : Cell.DONE)
                : operation.answer().toString();
        return operation.input().kind() + " " + outcome;
    }

    @Override
    public List<Finding> check() {
        List<String> keys =
                history.operations().stream().map(Operation::key).distinct().toList();
        plan.nodes().forEach(node -> read(node, keys));
        List<Finding> findings = new ArrayList<>(Linearizability.check(new Cell(), history.operations()));
        List<Event> first = followers.get(plan.nodes().get(0)).eventsUpTo(end);
        followers.forEach((node, follower) -> {
            String watcher = "the watcher on " + node.host();
            List<Event> events = follower.eventsUpTo(end);
            // Each write changes one key, so each revision has one event.
            List<Long> revisions = new ArrayList<>(List.of(start));
            events.forEach(event -> revisions.add(event.getKv().getModRevision()));
            revisions.add(end + 1);
            findings.addAll(Sequences.gapless(watcher, revisions));
            if (!events.equals(first)) {
                findings.add(new Finding(Finding.Kind.UNEXPECTED, watcher, "its events differ from the first node's"));
            }
        });
        findings.addAll(countMarks(first.stream().map(Event::getKv)));
        return findings;
    }

    private void read(Node node, List<String> keys) {
        try (var grpc = new Grpc(node.host(), port)) {
            var client = new CellClient(grpc, node.host());
            for (String key : keys) {
                eventually(() -> assertThat(history.record(key, GET, () -> client.send(key, GET)))
                        .isInstanceOf(Answer.Ok.class));
            }
        }
    }

    private List<Finding> countMarks(Stream<KeyValue> watched) {
        return LostWrites.check(
                history.operations().stream()
                        .filter(write -> !write.input().value().isEmpty()
                                && !kindOf(write).endsWith(Cell.MISMATCH))
                        .toList(),
                Cell.Command::value,
                "the watch",
                watched.filter(change -> change.getKey().toStringUtf8().startsWith(plan.name() + "/"))
                        .map(change -> change.getValue().toStringUtf8())
                        .filter(value -> !value.isEmpty())
                        .toList());
    }

    @Override
    public List<Operation<Cell.Command, String>> operations() {
        return history.operations();
    }

    @Override
    public void close() {
        try (watching) {
            workers.close();
        } finally {
            connections.forEach(Grpc::close);
        }
    }
}
