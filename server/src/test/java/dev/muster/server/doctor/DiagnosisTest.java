package dev.muster.server.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.server.admin.NodeReport;
import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static final List<String> THREE = List.of("a:8848", "b:8848", "c:8848");

    /** A healthy report, as JSON so that each test can spoil one thing. */
    private static JsonObject healthy(String address, List<String> members) {
        return new JsonObject(new NodeReport(
                        address,
                        "1.0",
                        false,
                        "id-" + address,
                        "c1",
                        "raft",
                        "follower",
                        3,
                        "3:10",
                        10,
                        "",
                        1,
                        "survives 1 failure",
                        members.stream()
                                .map(each ->
                                        new NodeReport.Member("id-" + each, each, true, each.equals("a:8848"), true))
                                .toList(),
                        members,
                        members.stream()
                                .filter(each -> !each.equals(address))
                                .map(each -> new NodeReport.Link(each, "CONNECTED", "", 3))
                                .toList(),
                        "00ff",
                        0,
                        null)
                .toJson()
                .encode());
    }

    private static Survey survey(List<String> members, Consumer<JsonObject> spoilLast) {
        Map<String, NodeReport> reports = new LinkedHashMap<>();
        for (String address : members) {
            JsonObject json = healthy(address, members);
            if (reports.size() == members.size() - 1) spoilLast.accept(json);
            reports.put(address, NodeReport.fromJson(json));
        }
        return new Survey(reports, Map.of());
    }

    private static List<String> kinds(Survey survey) {
        return Diagnosis.of(survey, survey).stream().map(Finding::kind).toList();
    }

    private static List<String> kinds(Consumer<JsonObject> spoilLast) {
        return kinds(survey(THREE, spoilLast));
    }

    private static JsonObject firstLink(JsonObject report) {
        return report.getJsonArray("links").getJsonObject(0);
    }

    @Test
    void aHealthyClusterAndALoneStandaloneHaveNoFinding() {
        assertThat(kinds(report -> {})).isEmpty();
        assertThat(kinds(survey(List.of("a:8848"), report -> report.put("standalone", true))))
                .isEmpty();
    }

    @Test
    void eachFaultIsFoundAndNothingBesideIt() {
        assertThat(kinds(report -> report.put("standalone", true))).containsExactly("standalone");
        assertThat(kinds(report -> report.put("clusterId", "c2").put("checksum", "1")))
                .containsExactly("separate-clusters");
        assertThat(kinds(report -> report.getJsonArray("listed").add("d:8848"))).containsExactly("member-lists-differ");
        assertThat(kinds(report -> firstLink(report).put("state", "TIMED_OUT"))).containsExactly("peer-unreachable");
        assertThat(kinds(report -> firstLink(report).put("clockSkewMs", 500))).containsExactly("clock-skew");
        assertThat(kinds(report ->
                        report.getJsonArray("members").getJsonObject(0).put("leader", false)))
                .containsExactly("no-leader");
        assertThat(kinds(report -> report.put("obstacle", "the disk is full"))).containsExactly("cannot-write");
        assertThat(kinds(report -> report.put("version", "1.1"))).containsExactly("mixed-versions");
        assertThat(kinds(report -> report.put("checksum", "1"))).containsExactly("checksums-diverged");
        assertThat(kinds(survey(THREE.subList(0, 2), report -> {}))).containsExactly("even-count");
    }

    private static JsonObject database() {
        return new JsonObject("""
                {"kind": "database", "location": "db:3306/nacos", "identity": "d1", "reachable": true, "problem": "",
                 "syncAgeMs": 5, "claimOff": "", "rival": "", "mismatch": ""}""");
    }

    /** Three nodes on one database. */
    private static List<String> kindsOnADatabase(Consumer<JsonObject> spoilLast) {
        Map<String, NodeReport> reports = new LinkedHashMap<>();
        for (String address : THREE) {
            JsonObject json = healthy(address, THREE).put("store", database());
            if (reports.size() == 2) spoilLast.accept(json);
            reports.put(
                    address,
                    NodeReport.fromJson(
                            new JsonObject(NodeReport.fromJson(json).toJson().encode())));
        }
        return kinds(new Survey(reports, Map.of()));
    }

    private static List<String> kindsWithStore(JsonObject changes) {
        return kindsOnADatabase(report -> report.getJsonObject("store").mergeIn(changes));
    }

    @Test
    void eachFaultOfTheStoreIsFoundOnce() {
        assertThat(kindsWithStore(JsonObject.of("location", "alias:3306/nacos")))
                .isEmpty();
        assertThat(kindsWithStore(JsonObject.of("reachable", false, "problem", "refused", "identity", "")))
                .containsExactly("database-unreachable");
        assertThat(kindsWithStore(JsonObject.of("problem", "read only"))).containsExactly("database-unwritable");
        assertThat(kindsWithStore(JsonObject.of("identity", "d2", "mismatch", "a:8848 is elsewhere")))
                .containsExactly("stores-differ");
        assertThat(kindsWithStore(JsonObject.of("mismatch", "d:8848 is elsewhere")))
                .containsExactly("stores-differ");
        assertThat(kindsOnADatabase(report -> report.remove("store"))).containsExactly("stores-differ");
        assertThat(kindsWithStore(JsonObject.of("rival", "cluster c2"))).containsExactly("database-shared");
        assertThat(kindsOnADatabase(report -> report.put("standalone", true)))
                .containsExactly("standalone", "database-shared");
        assertThat(kindsWithStore(JsonObject.of("claimOff", "denied"))).containsExactly("claim-check-off");
    }

    @Test
    void aNodeThatIsDownIsOneFindingAndNotOneForEachPeer() {
        Map<String, NodeReport> reports =
                new LinkedHashMap<>(survey(THREE, report -> firstLink(report).put("state", "REFUSED"))
                        .reports());
        reports.remove("a:8848");

        assertThat(kinds(new Survey(reports, Map.of("a:8848", "no answer from a:8848"))))
                .containsExactly("unreachable-node");
    }

    @Test
    void checksumsThatDifferWhileWritesFlowAreNoFindingUnlessItLasts() {
        Survey earlier = survey(THREE, report -> report.put("checksum", "1"));

        assertThat(Diagnosis.of(earlier, survey(THREE, report -> report.put("checksum", "2"))))
                .isEmpty();
        assertThat(Diagnosis.of(
                        earlier,
                        survey(THREE, report -> report.put("checksum", "2").put("syncDelayMs", 11_000))))
                .hasSize(1);
    }
}
