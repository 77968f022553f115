package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AccountsIT extends Drill {
    @Test
    void onePasswordWinsAndLoginsWorkOnEveryNodeAndWithNoQuorum() throws Exception {
        try (Cluster cluster = sandbox.cluster(3)) {
            List<Node> nodes = cluster.nodes();
            nodes.forEach(node -> node.environment("MUSTER_ADMIN_PASSWORD", ""));
            cluster.start();
            for (Node node : nodes) {
                node.program().awaitOutput("admin-password");
            }
            List<Path> files = nodes.stream()
                    .map(node -> node.home().resolve("data/admin-password"))
                    .filter(Files::exists)
                    .toList();
            assertThat(files).hasSize(1);
            String admin = token(
                    nodes.get(0), Node.ADMIN, Files.readString(files.get(0)).strip());

            with(nodes.get(1), admin)
                    .post("/v3/auth/user", "username", "app", "password", "first")
                    .data();
            String first = token(nodes.get(2), "app", "first");
            nodes.forEach(node -> with(node, first).get("/v3/auth/user/self").data());
            with(nodes.get(2), first)
                    .put("/v3/auth/user", "username", "app", "newPassword", "second")
                    .data();
            nodes.forEach(node ->
                    eventually(() -> with(node, first).get("/v3/auth/user/self").hasStatus(403)));

            assertThat(Json.column(audit(nodes.get(0), admin).path("pageItems"), "node"))
                    .containsExactly(nodes.get(2).address(), nodes.get(1).address());

            nodes.forEach(Node::kill);
            Node alone = nodes.get(2).start();

            with(alone, token(alone, "app", "second")).get("/v3/auth/user/self").data();
            JsonNode partial = audit(alone, admin);
            assertThat(Json.column(partial.path("pageItems"), "operation")).containsExactly("PUT /v3/auth/user");
            assertThat(partial.path("missing")).hasSize(2);
        }
    }

    private static JsonNode audit(Node node, String token) {
        return with(node, token)
                .get("/v3/admin/core/audit", "text", "username=app")
                .data();
    }

    private static String token(Node node, String username, String password) {
        return node.login(username, password).ok().json().path("accessToken").asText();
    }

    private static Http with(Node node, String token) {
        return node.http().with("accessToken", token);
    }
}
