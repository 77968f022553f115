package dev.muster.acceptance.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MonitoringIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static final Pattern METRIC = Pattern.compile("\\b(muster|jvm|process)_[a-z_]+[a-z](?![_a-z*])");
    private static final String PEER_TLS = "nacos.remote.peer.rpc.tls.";

    private static Node node;

    /** A node with all that has metrics of its own: a peer, a certificate and a database. Only the node is up. */
    @BeforeAll
    static void start() throws Exception {
        node = sandbox.node();
        var authority = new Authority(sandbox, "ours");
        authority.issue(node.host()).secure(node, PEER_TLS);
        node.set(PEER_TLS + "trustCollectionCertFile", authority.certificate())
                .set("muster.mode", "cluster")
                .set("nacos.member.list", node.address() + ",127.0.0.1:" + sandbox.freePort())
                .set(Cluster.SECRET_KEY, "monitoring")
                .set(Cluster.SECRET_VALUE, "the secret of this test's nodes")
                .set("spring.sql.init.platform", "mysql")
                .set("db.url.0", "jdbc:mysql://127.0.0.1:" + sandbox.freePort() + "/nacos")
                .set("db.user", "nobody")
                .set("db.password", "none")
                .launch()
                .awaitOutput("is ready");
        node.api().register("private-name", 1, "metadata", "preserved.ip.delete.timeout=600000");
    }

    @Test
    void theRulesTheDashboardAndTheManualNameWhatIsServed() throws IOException {
        Set<String> served = names(scrape());

        assertThat(served)
                .containsAll(names(read("deploy/alerts.yml")))
                .containsAll(names(read("deploy/dashboard.json")));
        Set<String> described = names(read("docs/monitoring.md"));
        assertThat(served).containsAll(described);
        assertThat(served)
                .filteredOn(name -> name.startsWith("muster_") && !name.matches(".*_(bucket|count|sum)"))
                .isSubsetOf(described);
    }

    @Test
    void requestsAreCountedByOperationAndNoClientTextBecomesALabel() {
        node.http().get("/v1/ns/instance/list", "serviceName", "private-name").ok();
        node.http().get("/v1/ns/instance/list").hasStatus(400);
        node.api().tryPublish("private-name", "x").hasStatus(503);
        node.http().get("/private-name").hasStatus(404);

        assertThat(scrape())
                .contains(
                        "muster_requests_total{operation=\"GET /v1/ns/instance/list\",outcome=\"ok\"} 1.0",
                        "muster_requests_total{operation=\"GET /v1/ns/instance/list\",outcome=\"refused\"} 1.0",
                        "muster_request_duration_seconds_count{operation=\"GET /v1/ns/instance/list\"} 2\n",
                        "muster_requests_total{operation=\"POST /v1/cs/configs\",outcome=\"unavailable\"} 1.0",
                        "muster_services 1.0",
                        "muster_database_up 0.0",
                        "muster_log_writable 0.0")
                .doesNotContain("private-name");
    }

    @Test
    void promtoolAcceptsTheMetricsTheRulesAndTheDashboardsQueries() throws IOException {
        Prerequisites.requireCommand(sandbox, "promtool", "--version");
        Path folder = sandbox.folder("promtool");
        Path metrics = Files.writeString(folder.resolve("metrics"), scrape());
        List<Object> queries = Json.parse(read("deploy/dashboard.json")).findValuesAsText("expr").stream()
                .<Object>map(query -> Map.of("record", "panel", "expr", query.replace("$__rate_interval", "5m")))
                .toList();
        Path panels = Files.writeString(
                folder.resolve("panels.yml"),
                Json.write(Map.of("groups", List.of(Map.of("name", "panels", "rules", queries)))));
        Files.writeString(folder.resolve("alerts.yml"), read("deploy/alerts.yml"));
        Path stories = folder.resolve("stories.yml");
        Files.copy(getClass().getResourceAsStream("/alert-stories.yml"), stories);

        sandbox.execute("sh", "-c", "promtool check metrics < \"$0\"", metrics.toString());
        assertThat(sandbox.execute("promtool", "check", "rules", "--lint=none", panels.toString()))
                .contains(queries.size() + " rules found");
        sandbox.execute(
                "promtool", "check", "rules", folder.resolve("alerts.yml").toString());
        sandbox.execute("promtool", "test", "rules", stories.toString());
    }

    private static String scrape() {
        return node.http().get("/actuator/prometheus").ok().text();
    }

    private static String read(String file) throws IOException {
        return Files.readString(sandbox.distribution().resolve(file));
    }

    private static Set<String> names(String text) {
        return METRIC.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }
}
