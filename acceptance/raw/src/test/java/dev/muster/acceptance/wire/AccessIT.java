package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Accounts, tokens and the audit trail, on a node whose clients must log in. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccessIT {
    private static final String PASSWORD = " 密码 &=%+ ";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private Node node;
    private Http admin;

    @BeforeAll
    void start() throws IOException {
        node = sandbox.node()
                .set(Node.AUTH_ENABLED, true)
                .set("muster.auth.proxies", "127.0.0.1")
                .start();
        admin = node.http();
    }

    @Test
    void aTokenCountsAsParameterHeaderOrBearerAndSoDoesAPassword() {
        node.addUser("carrier", PASSWORD, ":*:*", "rw");
        Reply login = node.login("carrier", PASSWORD).ok();
        String token = login.json().path("accessToken").asText();
        Http anonymous = admin.anonymous();

        new NacosApi(anonymous).publish("carried", "text", "accessToken", token);

        assertThat(login.json().path("tokenTtl").asInt()).isEqualTo(18_000);
        assertThat(login.json().path("globalAdmin").asBoolean()).isFalse();
        for (Http http : List.of(
                anonymous.with("accessToken", token),
                anonymous.with("Authorization", login.header("Authorization")),
                basic("carrier:" + PASSWORD))) {
            assertThat(new NacosApi(http).read("carried")).isEqualTo("text");
        }
        assertThat(new NacosApi(anonymous).read("carried", "username", "carrier", "password", PASSWORD))
                .isEqualTo("text");
        new NacosApi(anonymous)
                .tryRead("carried", "username", "carrier", "password", "wrong")
                .hasStatus(403);
        new NacosApi(basic("carrier:wrong")).tryRead("carried").hasStatus(403);
        new NacosApi(basic("carrier")).tryRead("carried").hasStatus(403);
    }

    @Test
    void permissionsReachDownToGroupsAndNames() {
        node.addUser("narrow", PASSWORD, "dev:PAY:config/*.yaml", "r", "dev:*:naming/pay-*", "w");
        NacosApi api = new NacosApi(node.as("narrow", PASSWORD));
        node.api().publish("a.yaml", "text", "tenant", "dev", "group", "PAY");

        assertThat(api.read("a.yaml", "tenant", "dev", "group", "PAY")).isEqualTo("text");
        api.register("pay-api", 8001, "namespaceId", "dev");

        assertThat(api.tryPublish("a.yaml", "new", "tenant", "dev", "group", "PAY")
                        .hasStatus(403)
                        .text())
                .contains("'narrow' may not write dev:PAY:config/a.yaml");
        api.tryRead("a.json", "tenant", "dev", "group", "PAY").hasStatus(403);
        api.tryRead("a.yaml", "tenant", "dev").hasStatus(403);
        api.tryRegister("orders", 8001, "namespaceId", "dev").hasStatus(403);
        api.tryRegister("pay-api", 8001).hasStatus(403);
    }

    @Test
    void aListenerHearsNothingOfAConfigThatItMayNotRead() throws Exception {
        node.addUser("listener", PASSWORD, ":*:config/heard", "r");
        node.api().publish("unheard", "text");
        String poll = "unheard\u0002DEFAULT_GROUP\u0002stale\u0001";

        assertThat(node.as("listener", PASSWORD).post("/v1/cs/configs/listener", "Listening-Configs", poll))
                .matches(reply -> reply.status() == 403 || !reply.text().contains("unheard"));
        try (GrpcClient client = connect("listener")) {
            client.listen("heard", "");
            Object context = Json.object("dataId", "unheard", "group", NacosApi.GROUP, "md5", "stale");
            JsonNode answer = client.call("ConfigBatchListenRequest", "configListenContexts", List.of(context))
                    .body();
            node.api().publish("unheard", "new");
            node.api().publish("heard", "new");

            assertThat(answer.path("changedConfigs")).isEmpty();
            assertThat(client.nextPush().body().path("dataId").asText()).isEqualTo("heard");
        }
    }

    @Test
    void usersRolesAndPermissionsAreManagedInV1() {
        Object[] grant = {"role", "old-role", "resource", "old:*:*", "action", "rw"};
        assertThat(admin.post("/v1/auth/users", "username", "old-style", "password", PASSWORD)
                        .hasCode(200, 200)
                        .text())
                .contains("create user ok!");
        admin.post("/v1/auth/roles", "username", "old-style", "role", "old-role")
                .hasCode(200, 200);
        admin.post("/v1/auth/permissions", grant).hasCode(200, 200);

        assertThat(admin.get("/v1/auth/users", "search", "blur", "username", "old*")
                        .ok()
                        .json()
                        .path("pageItems"))
                .singleElement()
                .isEqualTo(Json.parse("{\"username\":\"old-style\",\"enabled\":true,\"roles\":[\"old-role\"]}"));
        assertThat(admin.get("/v1/auth/users", "username", "old*")
                        .ok()
                        .json()
                        .path("totalCount")
                        .asInt())
                .isZero();
        assertThat(admin.get("/v1/auth/roles/search", "role", "ld-r").ok().text())
                .isEqualTo("[\"old-role\"]");
        assertThat(admin.get("/v1/auth/permissions", grant).data().asBoolean()).isTrue();
        assertThat(node.as("old-style", PASSWORD)
                        .get("/v3/auth/user/self")
                        .data()
                        .at("/permissions/0"))
                .isEqualTo(Json.parse("{\"resource\":\"old:*:*\",\"action\":\"rw\"}"));

        admin.delete("/v1/auth/roles", "role", "old-role").hasCode(200, 200);
        assertThat(admin.get("/v3/auth/permission/list", "role", "old-role")
                        .data()
                        .path("pageItems"))
                .isEmpty();
    }

    @Test
    void aChangeThatCannotBeMadeSaysWhy() {
        node.addUser("twice", PASSWORD);

        assertInvalid(admin.post("/v3/auth/user", "username", "twice", "password", "x"), "already exists");
        assertInvalid(admin.post("/v3/auth/user", "username", "Twice", "password", "x"), "letter case");
        assertInvalid(admin.post("/v3/auth/user", "username", "a\nb", "password", "x"), "control character");
        assertInvalid(admin.post("/v3/auth/user", "username", "long", "password", "x".repeat(73)), "72 bytes");
        assertInvalid(admin.put("/v3/auth/user", "username", "nacos", "newPassword", "nacos"), "known to everybody");
        assertInvalid(admin.delete("/v3/auth/user", "username", "nacos"), "administrator");
        assertInvalid(admin.post("/v3/auth/role", "username", "twice", "role", "ROLE_ADMIN"), "cannot be granted");
        assertInvalid(admin.delete("/v3/auth/role", "role", "ROLE_ADMIN"), "cannot be deleted");
        assertInvalid(
                admin.post("/v3/auth/permission", "role", "twice", "resource", "dev:G:a.yaml", "action", "r"),
                "namespace:group:config/name");
        admin.anonymous().post("/v3/auth/user/admin", "password", "mine").hasCode(200, 409);
    }

    @Test
    void aNewPasswordEndsTokensAndPushesButKeepsInstancesAndADeletionEndsThoseToo() throws Exception {
        node.addUser("rotated", PASSWORD, ":*:*", "rw");
        Http old = node.as("rotated", PASSWORD);
        try (GrpcClient client = connect("rotated")) {
            client.register("rotated", 8001);
            client.subscribe("rotated");
            client.awaitPushOf(8001);

            old.put("/v3/auth/user", "username", "rotated", "newPassword", "second")
                    .data();

            old.get("/v3/auth/user/self").hasCode(403, 10001);
            assertThat(client.tryRegister("rotated", 8002)
                            .failed("InstanceResponse")
                            .path("errorCode")
                            .asInt())
                    .isEqualTo(403);
            eventually(() -> assertThat(subscribers("rotated")).isZero());
            node.api().register("rotated", 8003, "metadata", WireTest.NO_EXPIRY);
            Await.throughout(Duration.ofMillis(300), client::assertNoPush);
            assertThat(node.api().ports("rotated")).containsExactlyInAnyOrder(8001, 8003);

            Http second = node.as("rotated", "second");
            admin.delete("/v3/auth/user", "username", "rotated").data();
            assertThat(client.nextPush().type()).isEqualTo("stream ended");
            eventually(() -> assertThat(node.api().ports("rotated")).containsExactly(8003));

            admin.post("/v3/auth/user", "username", "rotated", "password", "second")
                    .data();
            second.get("/v3/auth/user/self").hasCode(403, 10001);
        }
    }

    @Test
    void aClientThatLosesAPermissionIsSentAwayAndOthersAreNot() throws Exception {
        node.addUser("demoted", PASSWORD, ":*:*", "r");
        node.addUser("promoted", PASSWORD, ":*:*", "r");
        try (GrpcClient demoted = connect("demoted");
                GrpcClient promoted = connect("promoted")) {
            demoted.listen("watched", "");
            promoted.listen("watched", "");

            admin.post("/v3/auth/permission", "role", "promoted", "resource", "dev:*:*", "action", "r")
                    .data();
            admin.delete("/v3/auth/permission", "role", "demoted", "resource", ":*:*", "action", "r")
                    .data();

            assertThat(demoted.nextPush().type()).isEqualTo("stream ended");
            node.api().publish("watched", "text");
            assertThat(promoted.nextPush().type()).isEqualTo("ConfigChangeNotifyRequest");
        }
    }

    @Test
    void fiveHundredClientsAllGetInAndHarmNobody() {
        IntStream.range(0, 5).forEach(i -> node.addUser("fleet" + i, PASSWORD));
        List<CompletableFuture<Reply>> logins = IntStream.range(0, 500)
                .mapToObj(i -> admin.anonymous()
                        .send("POST", "/v1/auth/login", "username", "fleet" + i % 5, "password", PASSWORD))
                .toList();

        int round = 0;
        do {
            node.api().publish("beside-logins", "round " + ++round);
            assertThat(node.api().read("beside-logins")).isEqualTo("round " + round);
        } while (!logins.stream().allMatch(Future::isDone));

        logins.forEach(login -> login.join().ok());
    }

    @Test
    void aGuesserIsThrottledAndLocksNobodyOut() {
        node.addUser("victim", PASSWORD);
        Http stranger = admin.anonymous().with("X-Forwarded-For", "127.0.0.66");

        List<CompletableFuture<Reply>> guesses = IntStream.range(0, 60)
                .mapToObj(i -> stranger.send("POST", "/v1/auth/login", "username", "victim", "password", "guess" + i))
                .toList();

        node.login("victim", PASSWORD).ok();
        assertThat(guesses).map(guess -> guess.join().status()).containsOnly(403, 429);
        assertThat(node.login("victim", "wrong").hasStatus(403).text())
                .isEqualTo(node.login("nobody", "wrong").hasStatus(403).text());
    }

    @Test
    void theAuditTrailSaysWhoChangedWhatAndHoldsNoSecret() throws Exception {
        node.addUser("audited", PASSWORD, "audit:*:*", "rw");
        Http user = node.as("audited", PASSWORD).with("X-Forwarded-For", "127.0.0.9");
        new NacosApi(user).publish("a", "secret content", "tenant", "audit");
        new NacosApi(user).register("routine", 8001, "namespaceId", "audit");
        new NacosApi(user).tryPublish("a", "secret content").hasStatus(403);
        try (GrpcClient client = connect("audited")) {
            client.callOnConfig("ConfigRemoveRequest", "a", "tenant", "audit").succeeded("ConfigRemoveResponse");
        }
        node.login("audited", "secret guess").hasStatus(403);
        node.login("secret in the wrong field", "x").hasStatus(403);

        assertThat(Json.elements(admin.get("/v3/admin/core/audit", "username", "audited")
                        .data()
                        .path("pageItems")))
                .map(entry -> String.join(
                        "|",
                        List.of("operation", "resource", "ip", "outcome").stream()
                                .map(field -> entry.path(field).asText())
                                .toList()))
                .containsExactly(
                        "login||127.0.0.1|denied",
                        "ConfigRemoveRequest|audit:DEFAULT_GROUP:config/a|127.0.0.1|ok",
                        "POST /v1/cs/configs|public:DEFAULT_GROUP:config/a|127.0.0.9|denied",
                        "POST /v1/cs/configs|audit:DEFAULT_GROUP:config/a|127.0.0.9|ok");
        JsonNode grants = admin.get("/v3/admin/core/audit", "text", "ROLE=audited", "pageSize", 1)
                .data();
        assertThat(grants.at("/pageItems/0/detail").asText()).isEqualTo("role=audited resource=audit:*:* action=rw");
        assertThat(grants.has("next")).isTrue();
        assertThat(admin.get("/v3/admin/core/audit", "pageSize", 500).ok().text()
                        + node.program().output())
                .doesNotContain("secret ", PASSWORD.strip(), Node.ADMIN_PASSWORD, node.token(), "$2a$");
    }

    private int subscribers(String service) {
        return admin.get("/v3/admin/ns/service/subscribers", "serviceName", service)
                .data()
                .path("totalCount")
                .asInt(-1);
    }

    private GrpcClient connect(String user) throws InterruptedException {
        return GrpcClient.connect(node.grpcPort())
                .as(node.login(user, PASSWORD).ok().json().path("accessToken").asText());
    }

    private Http basic(String pair) {
        return admin.with("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }

    private static void assertInvalid(Reply reply, String reason) {
        assertThat(reply.hasCode(400, 20002).text()).contains(reason);
    }
}
