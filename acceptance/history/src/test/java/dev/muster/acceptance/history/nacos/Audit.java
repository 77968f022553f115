package dev.muster.acceptance.history.nacos;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Command;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.Linearizability;
import dev.muster.acceptance.history.LostWrites;
import dev.muster.acceptance.history.Operation;
import dev.muster.acceptance.history.Plan;
import dev.muster.acceptance.history.Promise;
import dev.muster.acceptance.history.Register;
import dev.muster.acceptance.history.nacos.Target.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** Reads all that a workload wrote from every node of a whole cluster, and judges its history. */
record Audit(Plan plan, boolean database, History<Command, String> history, Set<Target> written) {
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        for (Node node : plan.nodes()) {
            // A node that has applied a new write to the log has applied all earlier ones.
            eventually(() -> node.api().createUnprobed("barrier-" + UUID.randomUUID()));
            var client = new Client(node, database);
            for (Target instance : written(Kind.INSTANCE)) {
                readFresh(instance, () -> client.readInstance(instance, Promise.FRESH_READ));
            }
            for (Target config : written(Kind.CONFIG)) {
                readFresh(config, () -> database ? readOnceAllAgree(config) : client.read(config));
            }
            findings.addAll(countMarks(node));
        }
        findings.addAll(0, Linearizability.check(new Register(), history.operations()));
        return findings;
    }

    /** Every attempt is recorded, so trying again cannot hide a wrong value. */
    private void readFresh(Target target, Supplier<Answer<String>> read) {
        eventually(() -> assertThat(history.record(target.key(), new Command.Get(), read))
                .as(target.key())
                .isInstanceOfSatisfying(
                        Answer.Ok.class, ok -> assertThat(ok.promise()).isEqualTo(Promise.FRESH_READ)));
    }

    /** Nothing tells when a node has caught up with a database, but what all nodes show must be the latest. */
    private Answer<String> readOnceAllAgree(Target config) {
        List<String> values = new ArrayList<>();
        for (Node node : plan.nodes()) {
            Answer<String> answer = new Client(node, true).read(config);
            if (!(answer instanceof Answer.Ok<String> ok)) return answer;
            values.add(ok.output());
        }
        return Set.copyOf(values).size() == 1
                ? new Answer.Ok<>(values.get(0), Promise.FRESH_READ, "all nodes")
                : new Answer.Failed<>("the nodes differ: " + values);
    }

    /** Each publish leaves a line in its config's history, and each entry stays in its service. */
    private List<Finding> countMarks(Node node) {
        List<String> found = new ArrayList<>();
        Json.elements(node.api().hosts(service(Kind.ENTRY))).forEach(host -> found.add(Client.valueOf(host)));
        written(Kind.CONFIG).forEach(config -> found.addAll(publishers(node, config)));
        List<Operation<Command, String>> writes = history.operations().stream()
                .filter(operation -> !operation.key().startsWith(service(Kind.INSTANCE)))
                .filter(operation -> !operation.input().value().equals(Register.ABSENT))
                .filter(operation -> !(operation.answer() instanceof Answer.Ok<String> ok
                        && ok.output().equals(Register.MISMATCH)))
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

    private String service(Kind kind) {
        return new Target(plan.name(), kind, 0).service();
    }

    private List<Target> written(Kind kind) {
        return written.stream().filter(target -> target.kind() == kind).toList();
    }
}
