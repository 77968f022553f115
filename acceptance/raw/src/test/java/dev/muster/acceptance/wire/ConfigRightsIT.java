package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConfigRightsIT {
    private static final String PASSWORD = "password-of-a-user";
    private static final String POLL = "/v1/cs/configs/listener";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aUserListsAndListensToOnlyWhatThatUserMayReadAndIsNamedInHistory() throws Exception {
        try (Node node = sandbox.node().set(Node.AUTH_ENABLED, true).start()) {
            Http admin = node.http();
            for (String id : List.of("shop", "bank")) {
                admin.post("/v3/admin/core/namespace", "namespaceId", id, "namespaceName", id)
                        .data();
                node.api().publish("open.yaml", "text", "tenant", id);
                node.api().publish("secret.yaml", "text", "tenant", id);
            }
            node.addUser("clerk", PASSWORD, "shop:*:config/open*", "rw");
            Http clerk = node.as("clerk", PASSWORD);

            JsonNode page = clerk.get("/v3/admin/cs/config/list", "namespaceId", "shop", "configDetail", "text")
                    .data();
            assertThat(page.path("totalCount").asInt()).isEqualTo(1);
            assertThat(Json.column(
                            clerk.get("/v3/admin/cs/history/configs", "namespaceId", "shop")
                                    .data(),
                            "dataId"))
                    .containsExactly("open.yaml");
            clerk.get("/v3/admin/cs/config/list", "namespaceId", "bank").hasStatus(403);
            clerk.get("/v3/admin/core/namespace", "namespaceId", "bank").hasStatus(403);
            assertThat(Json.column(clerk.get("/v3/admin/core/namespace/list").data(), "namespace"))
                    .containsExactly("shop");

            clerk.post(POLL, "Listening-Configs", line("secret.yaml", "")).hasStatus(403);
            assertThat(clerk.post(POLL, "Listening-Configs", line("secret.yaml", "") + line("open.yaml", ""))
                            .ok()
                            .text())
                    .contains("open.yaml")
                    .doesNotContain("secret");

            String both = line("secret.yaml", Md5.of("text")) + line("open.yaml", Md5.of("text"));
            CompletableFuture<Reply> poll =
                    admin.with("Long-Pulling-Timeout", 120_000).send("POST", POLL, "Listening-Configs", both);
            eventually(() -> assertThat(listenedTo(admin)).hasSize(2));
            assertThat(listenedTo(clerk)).containsExactly("open.yaml");

            Object[] key = {"dataId", "open.yaml", "group", GROUP, "tenant", "shop"};
            clerk.post("/v1/cs/configs", join(key, "content", "next", "src_user", "somebody else"))
                    .ok();
            JsonNode history = clerk.get("/v1/cs/history", join(key, "search", "accurate"))
                    .ok()
                    .json();
            assertThat(Json.column(history.path("pageItems"), "srcUser")).containsExactly("clerk", Node.ADMIN);
            assertThat(poll.join().ok().text()).contains("open.yaml");
        }
    }

    private static List<String> listenedTo(Http caller) {
        return Json.column(
                caller.get("/v3/admin/cs/listener", "ip", "127.0.0.1").data().path("listeners"), "dataId");
    }

    private static String line(String dataId, String md5) {
        return String.join("\2", dataId, GROUP, md5, "shop") + "\1";
    }
}
