package dev.muster.acceptance.database;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.sdk.Clients;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests that take turns on a database server of their class's own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DatabaseDrill {
    /** The time that the SDK gives a call. */
    private static final Duration QUICKLY = Duration.ofSeconds(3);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    DatabaseServer server;

    Engine engine() {
        return Engine.MARIADB;
    }

    @BeforeAll
    void startServer() throws IOException {
        server = DatabaseServer.start(engine());
    }

    @AfterAll
    void closeServer() throws IOException {
        if (server != null) {
            server.close();
        }
    }

    /** A node with the heap that a cluster's nodes have. */
    Node node() throws IOException {
        return sandbox.node().environment("JAVA_OPTS", "-Xmx256m");
    }

    static void awaitConfig(List<Node> nodes, String dataId, String content) {
        eventually(() -> nodes.forEach(node ->
                assertThat(node.api().read(dataId)).as("%s on %s", dataId, node).isEqualTo(content)));
    }

    static void awaitPublish(Node node, String dataId, String content) {
        eventually(() -> node.api().publish(dataId, content));
    }

    /** The node must come to refuse before a client gives up, name the cause, and not deny what it cannot look up. */
    static void awaitCutOff(Node node) {
        eventually(() -> node.api().tryRead("never-published").hasStatus(503));
        eventually(() -> {
            long start = System.nanoTime();
            Reply refusal = node.api().tryPublish("refused", "x").hasStatus(503);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(QUICKLY);
            assertThat(refusal.text())
                    .contains("nothing was written", "database")
                    .doesNotContain(DatabaseServer.PASSWORD);
        });
    }

    /** A standalone's port is not in its home, so the address is given. */
    static Program migrate(Node node, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("config", "migrate", "--address", node.address()));
        command.addAll(List.of(arguments));
        return node.command(command.toArray(String[]::new));
    }

    /** Launches a node that must give up, and returns its last line. */
    static String refusalOf(Node node) throws IOException {
        List<String> lines = node.launch().awaitExit(1).lines().toList();
        assertThat(lines).noneMatch(line -> line.contains("Exception") || line.contains(DatabaseServer.PASSWORD));
        return lines.get(lines.size() - 1);
    }

    /** Waits until {@code muster doctor} has this finding, and returns its problem. */
    static String awaitFinding(Node asked, String kind) {
        String[] problem = {""};
        eventually(() -> {
            JsonNode findings = Json.parse(
                            asked.command("doctor", "--json", asked.address()).awaitExit(1))
                    .path("findings");
            assertThat(Json.column(findings, "kind")).as("%s", findings).contains(kind);
            problem[0] = Json.column(findings, "problem")
                    .get(Json.column(findings, "kind").indexOf(kind));
        });
        return problem[0];
    }
}
