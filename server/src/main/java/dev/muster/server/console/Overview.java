package dev.muster.server.console;

import com.google.protobuf.ByteString;
import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.Questions;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.doctor.Diagnosis;
import dev.muster.server.doctor.Finding;
import dev.muster.server.doctor.Survey;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers what the cluster page shows from all nodes, by the connections between them. Any thread; never blocks. */
public final class Overview {
    private static final String TOPIC = "overview";
    private static final long COMPARE_AFTER_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long COMPARE_UNTIL_NANOS = TimeUnit.SECONDS.toNanos(30);

    private static final String WITHHELD = "The administrator can see the details.";
    private static final Set<String> ABOUT_THE_DATABASE = Set.of(
            "claim-check-off", "database-shared", "database-unreachable", "database-unwritable", "stores-differ");

    /** In any other state of a link, something has answered at that address. */
    private static final Set<String> NO_SIGN_OF_LIFE = Set.of(
            State.CONNECTING.name(),
            State.UNRESOLVED.name(),
            State.REFUSED.name(),
            State.TIMED_OUT.name(),
            State.DISCONNECTED.name());

    private record Taken(Survey survey, long atNanos) {}

    private final Questions questions;
    private @Nullable CompletableFuture<JsonObject> round;
    private @Nullable Taken older;
    private @Nullable Taken newer;

    /** Also makes this node answer the others. */
    public Overview(Questions questions, Supplier<NodeReport> report, TrafficHistory traffic) {
        this.questions = questions;
        questions.serve(
                TOPIC,
                question -> CompletableFuture.completedFuture(
                        bytes(JsonObject.of("report", report.get().toJson(), "samples", traffic.toJson()))));
    }

    /** As JSON. Callers that come during a round share it, so the nodes are asked no more often for more viewers. */
    public synchronized CompletableFuture<ByteString> gather(boolean forAdministrator) {
        if (round == null || round.isDone()) {
            round = questions
                    .askAll(TOPIC, ByteString.EMPTY)
                    .thenApply(answers -> describe(answers, System.nanoTime()));
        }
        return round.thenApply(whole -> bytes(forAdministrator ? whole : withoutDatabaseDetails(whole)));
    }

    /** Any user learns whether the database works, but not its address, nor its errors, which may name its account. */
    static JsonObject withoutDatabaseDetails(JsonObject whole) {
        JsonObject overview = whole.copy();
        for (Object node : overview.getJsonArray("nodes")) {
            JsonObject report = ((JsonObject) node).getJsonObject("report");
            if (report == null) continue;
            JsonObject store = report.getJsonObject("store");
            store.fieldNames().retainAll(Set.of("kind", "syncAgeMs", "problem"));
            if (!store.getString("problem", "").isEmpty()) store.put("problem", WITHHELD);
        }
        for (Object each : overview.getJsonArray("findings")) {
            JsonObject finding = (JsonObject) each;
            if (ABOUT_THE_DATABASE.contains(finding.getString("kind"))) finding.put("problem", WITHHELD);
        }
        return overview;
    }

    JsonObject describe(Questions.Answers answers, long nowNanos) {
        Map<String, JsonObject> nodes = new TreeMap<>();
        Map<String, NodeReport> reports = new LinkedHashMap<>();
        answers.given().forEach((address, answer) -> {
            JsonObject node = new JsonObject(answer.toStringUtf8());
            nodes.put(address.toString(), node);
            reports.put(address.toString(), NodeReport.fromJson(node.getJsonObject("report")));
        });

        String self = reports.keySet().iterator().next();
        Map<String, String> silent = new TreeMap<>();
        for (String address :
                reports.values().stream().flatMap(NodeReport::named).toList()) {
            if (nodes.putIfAbsent(address, JsonObject.of("samples", new JsonArray())) != null) continue;
            List<NodeReport.Link> links = linksTo(address, reports);
            // If it is alive, the fault is a link's, and the doctor finds it in the other nodes' reports.
            if (links.stream().allMatch(link -> NO_SIGN_OF_LIFE.contains(link.state())))
                silent.put(
                        address,
                        address + " does not answer"
                                + (links.isEmpty() ? "" : ": " + links.get(0).detail()));
        }
        Survey survey = new Survey(reports, silent);
        return JsonObject.of(
                "self",
                self,
                "sampleMs",
                TrafficHistory.SAMPLE_MS,
                "nodes",
                nodes.entrySet().stream()
                        .map(node -> node.getValue().put("address", node.getKey()))
                        .toList(),
                "findings",
                Diagnosis.of(earlier(survey, nowNanos), survey).stream()
                        .map(Finding::toJson)
                        .toList());
    }

    private static List<NodeReport.Link> linksTo(String address, Map<String, NodeReport> reports) {
        return reports.values().stream()
                .flatMap(report -> report.links().stream())
                .filter(link -> link.address().equals(address))
                .toList();
    }

    /** Checksums differ whenever a change is on its way, so the doctor compares with a survey of a few seconds ago. */
    private synchronized Survey earlier(Survey latest, long nowNanos) {
        if (newer == null || nowNanos - newer.atNanos >= COMPARE_AFTER_NANOS) {
            older = newer;
            newer = new Taken(latest, nowNanos);
        }
        return older != null && nowNanos - older.atNanos <= COMPARE_UNTIL_NANOS
                ? older.survey
                : new Survey(Map.of(), Map.of());
    }

    private static ByteString bytes(JsonObject json) {
        return ByteString.copyFromUtf8(json.encode());
    }
}
