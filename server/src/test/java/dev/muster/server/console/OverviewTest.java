package dev.muster.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Questions;
import dev.muster.server.admin.NodeReport;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class OverviewTest {
    private static final List<String> NODES = List.of("a:8848", "b:8848", "c:8848");

    private final Overview overview =
            new Overview(new Questions(address(0), null), () -> report(0, "sum", "CONNECTED"), new TrafficHistory());

    @Test
    void aNodeThatNobodyReachesIsUnreachable() {
        JsonObject seen = describe(0, report(0, "sum", "REFUSED"), report(1, "sum", "TIMED_OUT"));

        assertThat(column(seen, "nodes", "address")).isEqualTo(NODES);
        assertThat(seen.getJsonArray("nodes").getJsonObject(2).containsKey("report"))
                .isFalse();
        assertThat(column(seen, "findings", "kind")).containsExactly("unreachable-node");
    }

    @Test
    void aNodeThatIsAliveHasABrokenLink() {
        assertThat(kinds(0, report(0, "sum", "TIMED_OUT"), report(1, "sum", "CONNECTED")))
                .containsExactly("peer-unreachable");
        assertThat(kinds(0, report(0, "sum", "WRONG_SECRET"), report(1, "sum", "WRONG_SECRET")))
                .containsOnly("peer-unreachable");
    }

    @Test
    void checksumsHaveDivergedOnlyIfTheyStandStill() {
        NodeReport[] differing = {report(0, "one", "CONNECTED"), report(1, "other", "CONNECTED")};

        assertThat(kinds(0, differing)).isEmpty();
        assertThat(kinds(2, differing)).isEmpty();
        assertThat(kinds(4, differing)).containsExactly("checksums-diverged");
        assertThat(kinds(6, differing)).containsExactly("checksums-diverged");
        assertThat(kinds(600, differing)).as("after nobody looked").isEmpty();
    }

    @Test
    void onlyTheAdministratorLearnsWhereTheDatabaseIs() {
        JsonObject store = new JsonObject("""
                {"kind": "database", "location": "hidden:3306", "identity": "hidden-id", "reachable": false, "syncAgeMs": 5,
                 "problem": "hidden-account is denied", "claimOff": "hidden-grant", "rival": "hidden-rival", "mismatch": ""}""");
        NodeReport failing = NodeReport.fromJson(new JsonObject(
                report(0, "sum", "CONNECTED").toJson().put("store", store).encode()));
        JsonObject whole = describe(0, failing, report(1, "sum", "CONNECTED"));

        JsonObject shown = Overview.withoutDatabaseDetails(whole);

        assertThat(shown.encode()).doesNotContain("hidden");
        assertThat(column(shown, "findings", "kind")).contains("database-unreachable", "stores-differ");
        assertThat(whole.encode()).contains("hidden:3306", "hidden-account");
    }

    private List<String> kinds(int second, NodeReport... reports) {
        return column(describe(second, reports), "findings", "kind");
    }

    private JsonObject describe(int second, NodeReport... reports) {
        Map<NodeAddress, ByteString> given = new LinkedHashMap<>();
        for (NodeReport report : reports) {
            JsonObject answer = JsonObject.of("report", report.toJson(), "samples", new JsonArray());
            given.put(address(given.size()), ByteString.copyFromUtf8(answer.encode()));
        }
        var answers = new Questions.Answers(given, Map.of(address(2), "it is not connected"));
        return overview.describe(answers, TimeUnit.SECONDS.toNanos(second));
    }

    private static List<String> column(JsonObject json, String array, String field) {
        return json.getJsonArray(array).stream()
                .map(item -> ((JsonObject) item).getString(field))
                .toList();
    }

    private static NodeAddress address(int node) {
        return NodeAddress.parse(NODES.get(node), 8848);
    }

    private static NodeReport report(int node, String checksum, String linkToThird) {
        List<NodeReport.Member> members = NODES.stream()
                .map(address -> new NodeReport.Member(address, address, true, address.startsWith("a"), true))
                .toList();
        List<NodeReport.Link> links = List.of(new NodeReport.Link(NODES.get(2), linkToThird, "", 0));
        return new NodeReport(
                NODES.get(node),
                "0.2.0",
                false,
                "id" + node,
                "cluster",
                "raft",
                "follower",
                1,
                "1:1",
                1,
                "",
                1,
                "",
                members,
                NODES,
                links,
                checksum,
                0,
                null);
    }
}
