package dev.muster.acceptance.history.nacos;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Command;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.Linearizability;
import dev.muster.acceptance.history.LostWrites;
import dev.muster.acceptance.history.Nemesis;
import dev.muster.acceptance.history.Operation;
import dev.muster.acceptance.history.Promise;
import dev.muster.acceptance.history.Register;
import dev.muster.acceptance.history.nacos.Target.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code -Dmuster.rounds=20} makes a long drill of it, and {@code -Dmuster.seed} repeats the faults of a failed run. */
class HistoryIT {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 1);
    private static final long SEED = Long.getLong("muster.seed", System.nanoTime());
    private static final Path RECORD = Path.of("target", "history.txt");
    private static final int FINDINGS_SHOWN = 5;

    /** With fewer than ten of any of these, a pass would say too little. */
    private static final List<String> NEEDED = List.of(
            "CONFIG Put done",
            "CONFIG Swap done",
            "CONFIG Swap mismatch",
            "CONFIG Remove done",
            "CONFIG Get FRESH_READ",
            "CONFIG Get LOCAL_READ",
            "INSTANCE Put done",
            "INSTANCE Remove done",
            "INSTANCE Get LOCAL_READ",
            "ENTRY Put done");

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final History<Command, String> history = new History<>();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void whatClientsSeeUnderKillsPausesAndPartitionsKeepsEveryPromise() throws Exception {
        report("seed " + SEED);
        int port = sandbox.freePort();
        List<Finding> findings = new ArrayList<>();
        try (Cluster cluster = sandbox.cluster(3)) {
            // Low enough that a node which has been away catches up from a snapshot.
            cluster.nodes().forEach(node -> node.set("muster.log.snapshot-bytes", "16k"));
            cluster.start();
            cluster.node(0).api().createUnprobed(Kind.INSTANCE.name());
            cluster.node(0).api().createUnprobed(Kind.ENTRY.name());

            var clients = cluster.nodes().stream().map(node -> new Client(node, port));
            var workload = new Workload(history, clients.toList(), SEED);
            try (workload) {
                var nemesis = new Nemesis(cluster, SEED, workload::acknowledgedWrites, this::report);
                for (int i = 0; i < ROUNDS; i++) {
                    nemesis.round();
                }
                eventually(() -> assertThat(NEEDED)
                        .allSatisfy(
                                kind -> assertThat(tally().get(kind)).as(kind).isGreaterThanOrEqualTo(10)));
            }
            for (Node node : cluster.nodes()) {
                // All data shares one log, so a node that has applied a new write has applied all earlier ones.
                eventually(() -> node.api().publish("barrier", node.host()));
                readEverything(new Client(node, port), workload);
                findings.addAll(countMarks(node, workload));
            }
        } finally {
            Files.write(
                    RECORD,
                    history.operations().stream().map(Operation::toString).toList());
        }
        report("checking " + history.operations().size() + " operations");
        findings.addAll(0, Linearizability.check(new Register(), history.operations()));
        tally().forEach((kind, count) -> report(count + " " + kind));

        assertThat(findings.stream().limit(FINDINGS_SHOWN))
                .as("the first of %d findings with seed %d; all operations are in %s", findings.size(), SEED, RECORD)
                .isEmpty();
    }

    private void readEverything(Client client, Workload workload) {
        for (Target config : workload.written(Kind.CONFIG)) {
            readFresh(config, () -> client.read(config));
        }
        for (Target instance : workload.written(Kind.INSTANCE)) {
            readFresh(instance, () -> client.readInstance(instance, Promise.FRESH_READ));
        }
    }

    /** Every attempt is recorded, so trying again cannot hide a wrong value. */
    private void readFresh(Target target, Supplier<Answer<String>> read) {
        eventually(() -> assertThat(history.record(target.key(), new Command.Get(), read))
                .isInstanceOfSatisfying(
                        Answer.Ok.class, ok -> assertThat(ok.promise()).isEqualTo(Promise.FRESH_READ)));
    }

    /** Each publish leaves a line in its config's history, and each entry stays in its service. */
    private List<Finding> countMarks(Node node, Workload workload) {
        List<String> found = new ArrayList<>();
        Json.elements(node.api().hosts(Kind.ENTRY.name())).forEach(host -> found.add(Client.valueOf(host)));
        workload.written(Kind.CONFIG).forEach(config -> found.addAll(publishers(node, config)));
        List<Operation<Command, String>> writes = history.operations().stream()
                .filter(operation -> !operation.key().startsWith(Kind.INSTANCE.name()))
                .filter(operation -> !operation.input().value().equals(Register.ABSENT))
                .filter(operation -> !outcome(operation).equals(Register.MISMATCH))
                .toList();
        return LostWrites.check(writes, Command::value, node.host(), found);
    }

    private static List<String> publishers(Node node, Target config) {
        // One page shows one moment; several could repeat a line if a late write arrived between them.
        Object[] query = {"dataId", config.key(), "groupName", GROUP, "pageSize", 500};
        JsonNode page = node.http().get("/v3/admin/cs/history/list", query).data();
        List<JsonNode> changes = Json.elements(page.path("pageItems"));
        assertThat(changes).hasSize(page.path("totalCount").asInt());
        return changes.stream()
                .filter(change -> !change.path("opType").asText().equals("D"))
                .map(change -> change.path("srcUser").asText())
                .toList();
    }

    private Map<String, Long> tally() {
        return history.operations().stream().collect(groupingBy(HistoryIT::kindOf, TreeMap::new, counting()));
    }

    private static String kindOf(Operation<Command, String> operation) {
        String target = operation.key().substring(0, operation.key().indexOf('-'));
        return String.join(" ", target, operation.input().getClass().getSimpleName(), outcome(operation));
    }

    private static String outcome(Operation<Command, String> operation) {
        if (!(operation.answer() instanceof Answer.Ok<String> ok))
            return operation.answer().toString();
        return ok.promise() == Promise.WRITE ? ok.output() : ok.promise().name();
    }

    private void report(String event) {
        System.out.printf("%8.3f s  %s%n", history.nowNanos() / 1e9, event);
    }
}
