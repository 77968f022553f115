package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.Linearizability;
import dev.muster.acceptance.history.LostWrites;
import dev.muster.acceptance.history.Nemesis;
import dev.muster.acceptance.history.Operation;
import dev.muster.etcd.api.Event;
import dev.muster.etcd.api.WatchResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code -Dmuster.rounds} makes it longer, and {@code -Dmuster.seed} repeats the faults of a failed run. */
@Tag("long")
class HistoryIT {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 1);
    private static final long SEED = Long.getLong("muster.seed", System.nanoTime());
    private static final Path RECORD = Path.of("target", "history.txt");
    private static final int WORKERS_PER_NODE = 4;
    private static final int PAUSE_MS = 20;

    /** The workers move on to fresh keys, so that the search of each key stays small. */
    private static final int OPERATIONS_PER_KEY_PAIR = 200;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final History<Cell.Command, String> history = new History<>();
    private final AtomicLong operations = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();
    private final Map<String, String> lastWritten = new ConcurrentHashMap<>();
    private volatile boolean writing = true;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void callsAreLinearizableAndWatchesHaveNoGapUnderKillsPausesAndPartitions() throws Exception {
        int port = sandbox.freePort();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CellClient> clients = new ArrayList<>();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            List<Future<?>> workers = new ArrayList<>();
            List<Future<List<Event>>> watchers = new ArrayList<>();
            var end = new AtomicLong(Long.MAX_VALUE);
            for (Node node : cluster.nodes()) {
                var client = new CellClient(new Grpc(node.host(), port), node.host());
                clients.add(client);
                watchers.add(threads.submit(() -> watch(client.grpc(), end)));
                for (int i = 0; i < WORKERS_PER_NODE; i++) {
                    var random = new Random(SEED + workers.size());
                    workers.add(threads.submit(() -> work(client, random)));
                }
            }
            var nemesis = new Nemesis(cluster, SEED, acknowledged::get, System.out::println);
            for (int i = 0; i < ROUNDS; i++) nemesis.round();
            writing = false;
            for (Future<?> worker : workers) worker.get();
            eventually(() -> end.set(clients.get(0).grpc().delete("none")));
            List<List<Event>> streams = new ArrayList<>();
            for (Future<List<Event>> watcher : watchers)
                streams.add(watcher.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS));
            check(streams, end.get());
        } finally {
            writing = false;
            threads.shutdownNow();
            clients.forEach(client -> client.grpc().close());
            Files.write(
                    RECORD,
                    history.operations().stream().map(Operation::toString).toList());
        }
    }

    private void check(List<List<Event>> streams, long end) {
        List<Operation<Cell.Command, String>> all = history.operations();
        Map<String, Long> tally =
                all.stream().collect(Collectors.groupingBy(HistoryIT::kindOf, TreeMap::new, Collectors.counting()));
        System.out.printf("Seed %d: %d operations and %d revisions: %s%n", SEED, all.size(), end, tally);
        for (String kind : List.of("GET done", "PUT done", "SWAP done", "SWAP mismatch", "DELETE done"))
            assertThat(tally.get(kind)).as(kind).isGreaterThanOrEqualTo(10);

        // Each write changes one key, so each revision has one event.
        List<Event> events = streams.get(0);
        assertThat(events.stream().map(event -> event.getKv().getModRevision()).toList())
                .isEqualTo(LongStream.rangeClosed(2, end).boxed().toList());
        assertThat(streams.stream().distinct().count()).as("different streams").isOne();

        List<Finding> findings = new ArrayList<>(Linearizability.check(new Cell(), all));
        findings.addAll(LostWrites.check(
                all.stream()
                        .filter(write -> !write.input().value().isEmpty()
                                && !kindOf(write).endsWith(Cell.MISMATCH))
                        .toList(),
                Cell.Command::value,
                "the watch",
                events.stream()
                        .map(event -> event.getKv().getValue().toStringUtf8())
                        .filter(value -> !value.isEmpty())
                        .toList()));
        assertThat(findings.stream().limit(5))
                .as("with seed %d; all operations are in %s", SEED, RECORD)
                .isEmpty();
    }

    private static String kindOf(Operation<Cell.Command, String> operation) {
        String outcome = operation.answer() instanceof Answer.Ok<String> ok
                ? (ok.output().equals(Cell.MISMATCH) ? Cell.MISMATCH : Cell.DONE)
                : operation.answer().toString();
        return operation.input().kind() + " " + outcome;
    }

    private boolean work(CellClient client, Random random) throws InterruptedException {
        while (writing) {
            long number = operations.incrementAndGet();
            String key = number / OPERATIONS_PER_KEY_PAIR + "-" + random.nextInt(2);
            Cell.Command command = switch (random.nextInt(10)) {
                case 0, 1 -> new Cell.Command(Cell.Kind.PUT, "", "v" + number);
                case 2, 3, 4 -> new Cell.Command(Cell.Kind.SWAP, lastWritten.getOrDefault(key, "none"), "v" + number);
                case 5 -> new Cell.Command(Cell.Kind.DELETE, "", "");
                default -> new Cell.Command(Cell.Kind.GET, "", "");
            };
            Answer<String> answer = history.record(key, command, () -> client.send(key, command));
            if (answer instanceof Answer.Ok<String> ok
                    && ok.output().equals(Cell.DONE)
                    && !command.value().isEmpty()) {
                acknowledged.incrementAndGet();
                lastWritten.put(key, command.value());
            }
            Thread.sleep(answer instanceof Answer.Ok ? random.nextInt(2 * PAUSE_MS) : 10 * PAUSE_MS);
        }
        return true;
    }

    /** Resumes after its last event whenever the stream breaks, as clients do. Returns the events up to {@code end}. */
    private static List<Event> watch(Grpc grpc, AtomicLong end) throws InterruptedException {
        List<Event> events = new ArrayList<>();
        long last = 1;
        while (last < end.get()) {
            Duplex<WatchResponse> stream = grpc.watch().read().send(Grpc.watchAllFrom(last + 1));
            int taken = 0;
            for (boolean open = true; open && last < end.get(); ) {
                Thread.sleep(10 * PAUSE_MS);
                open = stream.isOpen();
                List<WatchResponse> replies = stream.replies();
                for (; taken < replies.size(); taken++) {
                    assertThat(replies.get(taken).getCanceled())
                            .as("a cancel, though nothing is compacted")
                            .isFalse();
                    events.addAll(replies.get(taken).getEventsList());
                }
                if (!events.isEmpty())
                    last = events.get(events.size() - 1).getKv().getModRevision();
            }
        }
        return events.stream()
                .filter(event -> event.getKv().getModRevision() <= end.get())
                .toList();
    }
}
