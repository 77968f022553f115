package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.harness.SharedNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Walks every route and request type. The node itself lists them from the tables that it serves by, so a new one is
 * covered with no edit here, and one that is open fails until it is named below.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(SharedNode.class)
class GuardsIT {
    private static final Set<String> OPEN = Set.of(
            "HealthCheckRequest",
            "GET /actuator/health",
            "GET /actuator/health/liveness",
            "GET /actuator/health/readiness",
            "GET /v1/console/health/liveness",
            "GET /v1/console/health/readiness",
            "GET /v1/cs/health",
            "GET /v1/ns/operator/metrics",
            "GET /v2/console/health/liveness",
            "GET /v2/console/health/readiness",
            "GET /v3/admin/core/ops/readiness",
            "GET /v3/admin/core/state/liveness",
            "GET /v3/admin/core/state/readiness",
            "POST /v1/auth/login",
            "POST /v1/auth/users/login",
            "POST /v3/auth/user/login",
            "POST /v1/auth/admin",
            "POST /v1/auth/users/admin",
            "POST /v3/auth/user/admin");

    private static final String NAMESPACE = "theirs";
    private static final String GROUP = "THEIR_GROUP";
    private static final String CONFIG = "their-config";
    private static final String SERVICE = "their-service";
    /** In the content, the metadata and the names of what no request of the walk names. */
    private static final String SECRET = "hush";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private record Operation(String name, String audience, boolean writes, boolean oneResource) {
        boolean isGrpc() {
            return !name.contains(" ");
        }
    }

    private record Answer(int status, String text) {}

    private Node node;
    private GrpcClient theirs;
    private List<Object[]> requests;
    private String before;

    @BeforeAll
    void fillANamespace() throws Exception {
        node = sandbox.node().set(Node.AUTH_ENABLED, true).start();
        node.addUser("powerless", "password");
        node.addUser("neighbour", "password", "ours:*:*", "rw");
        for (String namespace : List.of(NAMESPACE, "ours")) {
            node.http()
                    .post("/v3/admin/core/namespace", "namespaceId", namespace, "namespaceName", namespace)
                    .data();
        }
        Object[] place = {
            "namespaceId", NAMESPACE, "tenant", NAMESPACE, "namespace", NAMESPACE, "group", GROUP, "groupName", GROUP
        };
        theirs = GrpcClient.connect(node.grpcPort()).as(node.token());
        for (String suffix : List.of("", "-" + SECRET)) {
            node.api().publish(CONFIG + suffix, "first " + SECRET, place);
            node.api().publish(CONFIG + suffix, "second " + SECRET, place);
            node.api().register(SERVICE + suffix, 8001, join(place, "metadata", WireTest.NO_EXPIRY + ",a=" + SECRET));
            theirs.listen(CONFIG + suffix, "", place);
            theirs.call("SubscribeServiceRequest", join(place, "serviceName", SERVICE + suffix, "subscribe", true))
                    .succeeded("SubscribeServiceResponse");
        }
        Object[] anything = anything();
        Object[] named = join(
                anything, "dataId", CONFIG, "serviceName", SERVICE, "key", NAMESPACE + "##" + GROUP + "@@" + SERVICE);
        requests =
                List.of(join(named, place), join(anything, place), anything, new Object[] {"namespaceId", NAMESPACE});
        before = state();
    }

    @AfterAll
    void disconnect() {
        if (theirs != null) {
            theirs.close();
        }
    }

    @Test
    void onlyTheListedOperationsAreOpenAndNoAdminRouteIsForClients() {
        List<Operation> all = operations(node.http());

        assertThat(all).filteredOn(Operation::isGrpc).hasSizeGreaterThan(10);
        assertThat(all)
                .filteredOn(operation -> operation.audience.equals("anyone"))
                .map(Operation::name)
                .containsExactlyInAnyOrderElementsOf(OPEN);
        assertThat(all)
                .filteredOn(operation -> operation.name.matches(".* /v\\d/(admin|console|auth|core)/.*"))
                .filteredOn(operation -> operation.audience.equals("client"))
                .map(Operation::name)
                .containsExactly(
                        "GET /v1/console/server/announcement",
                        "GET /v1/console/server/guide",
                        "GET /v1/console/server/state");
        assertThat(all)
                .filteredOn(operation -> operation.name.matches("(PUT|DELETE|PATCH) .*"))
                .allMatch(Operation::writes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "AUTH_DISABLED", "not.a.token"})
    void withoutALoginEverythingElseIsDenied(String token) throws Exception {
        SoftAssertions all = new SoftAssertions();
        try (GrpcClient grpc = GrpcClient.connect(node.grpcPort()).as(token)) {
            for (Operation operation : operations(node.http())) {
                if (!OPEN.contains(operation.name)) {
                    all.assertThat(call(operation, node.http().with("accessToken", token), grpc, requests.get(0)))
                            .as(operation.name)
                            .returns(403, Answer::status);
                }
            }
        }
        all.assertAll();
        assertThat(state()).isEqualTo(before);
    }

    @Test
    void onAnOpenNodeAdminRoutesStillNeedALogin(Node open) {
        assertThat(operations(open.http()))
                .filteredOn(operation -> !operation.isGrpc() && operation.audience.matches("user|administrator"))
                .isNotEmpty()
                .allSatisfy(operation -> assertThat(call(operation, open.http().anonymous(), null, requests.get(0)))
                        .returns(403, Answer::status));
    }

    /** An operation that is about many things may answer, but shows and changes none of them. */
    @ParameterizedTest
    @ValueSource(strings = {"powerless", "neighbour"})
    void aUserWithNoRightInANamespaceNeitherReadsNorChangesIt(String user) throws Exception {
        String token =
                node.login(user, "password").ok().json().path("accessToken").asText();
        Http http = node.http().with("accessToken", token);
        SoftAssertions all = new SoftAssertions();
        try (GrpcClient grpc = GrpcClient.connect(node.grpcPort()).as(token)) {
            for (Operation operation : operations(node.http())) {
                if (operation.oneResource || operation.audience.equals("administrator")) {
                    all.assertThat(call(operation, http, grpc, requests.get(0)))
                            .as(operation.name)
                            .returns(403, Answer::status);
                }
                for (Object[] request : requests) {
                    all.assertThat(call(operation, http, grpc, request).text)
                            .as(operation.name)
                            .doesNotContain(SECRET);
                }
            }
            node.api().publish("new-" + SECRET, "text", "tenant", NAMESPACE, "group", GROUP);
            node.http()
                    .delete("/v1/cs/configs", "tenant", NAMESPACE, "group", GROUP, "dataId", "new-" + SECRET)
                    .ok();
            grpc.call("HealthCheckRequest");
            all.assertThat(grpc.takePushes().toString()).doesNotContain(SECRET);
        }
        all.assertAll();
        assertThat(state()).isEqualTo(before);
    }

    @Test
    void theConsolesPortOpensOnlyItsLoginEvenOnAnOpenNode(Node open) {
        Http console = console(open);
        SoftAssertions all = new SoftAssertions();
        for (Operation operation : consoleOperations(open)) {
            if (!operation.name.equals("POST /v3/auth/user/login")) {
                Object[] tokenAsParameter =
                        join(requests.get(0), "accessToken", open.token(), "password", Node.ADMIN_PASSWORD);
                all.assertThat(call(operation, console, null, tokenAsParameter))
                        .as(operation.name)
                        .returns(401, Answer::status);
            }
        }
        all.assertAll();
        console.get("/v1/cs/configs", requests.get(0)).hasStatus(404);
        console.get("/muster/api/status").hasStatus(404);
    }

    @Test
    void theConsolesPortGivesANeighbourNoMoreThanTheMainOne() {
        String token = node.login("neighbour", "password")
                .ok()
                .json()
                .path("accessToken")
                .asText();
        Http console = console(node).with("accessToken", token);
        SoftAssertions all = new SoftAssertions();
        for (Operation operation : consoleOperations(node)) {
            Answer answer = call(operation, console, null, requests.get(0));
            all.assertThat(answer.text).as(operation.name).doesNotContain(SECRET);
            if (operation.oneResource || operation.audience.equals("administrator")) {
                all.assertThat(answer.status).as(operation.name).isEqualTo(403);
            }
        }
        all.assertAll();
        assertThat(state()).isEqualTo(before);
    }

    private static Http console(Node of) {
        return new Http("http://" + of.host() + ":" + of.consolePort());
    }

    private static List<Operation> consoleOperations(Node of) {
        List<Operation> served = operations(console(of).with("accessToken", of.token())).stream()
                .filter(operation -> operation.name.contains(" /v3/"))
                .toList();
        assertThat(served).map(Operation::name).contains("GET /v3/console/cluster", "GET /v3/client/cs/config");
        return served;
    }

    /** Else the walk could pass by asking for nothing. */
    @Test
    void theSameRequestsShowTheSecretToAnAdministrator() throws Exception {
        List<String> showing = new ArrayList<>();
        try (GrpcClient grpc = GrpcClient.connect(node.grpcPort()).as(node.token())) {
            for (Operation operation : operations(node.http())) {
                if (!operation.writes
                        && requests.stream()
                                .anyMatch(request -> call(operation, node.http(), grpc, request)
                                        .text
                                        .contains(SECRET))) {
                    showing.add(operation.name);
                }
            }
        }
        assertThat(showing)
                .contains(
                        "ConfigQueryRequest",
                        "ServiceListRequest",
                        "GET /v1/cs/configs",
                        "GET /v1/ns/service/list",
                        "GET /v3/admin/cs/config/list",
                        "GET /v3/admin/cs/config/export",
                        "GET /v3/admin/cs/history");
    }

    /** Every parameter that some operation requires, so that a request gets as far as it can. */
    private Object[] anything() {
        Object[] config = {"namespaceId", NAMESPACE, "groupName", GROUP, "dataId", CONFIG};
        String id =
                node.http().get("/v3/admin/cs/config", config).data().path("id").asText();
        String change = node.http()
                .get("/v3/admin/cs/history/list", config)
                .data()
                .at("/pageItems/0/id")
                .asText();
        return join(
                new Object[] {"id", id, "ids", id, "nid", change, "clientId", theirs.id(), "connectionId", theirs.id()},
                "content",
                "overwritten",
                "ip",
                "127.0.0.1",
                "port",
                8001,
                "weight",
                7,
                "healthy",
                false,
                "metadata",
                "a=b",
                "clusterName",
                "DEFAULT",
                "pageNo",
                1,
                "pageSize",
                100,
                "username",
                Node.ADMIN,
                "newPassword",
                "taken",
                "namespaceName",
                "renamed",
                "namespaceShowName",
                "renamed",
                "policy",
                "OVERWRITE");
    }

    private String state() {
        Http http = node.as(Node.ADMIN, Node.ADMIN_PASSWORD);
        NacosApi api = new NacosApi(http);
        Object[] place = {"namespaceId", NAMESPACE, "groupName", GROUP};
        return String.join(
                "\n",
                http.get("/v3/admin/cs/config/list", "namespaceId", NAMESPACE, "search", "blur")
                        .data()
                        .toString(),
                http.get("/v3/admin/cs/config/list", "namespaceId", "ours", "search", "blur")
                        .data()
                        .toString(),
                http.get("/v3/admin/core/namespace/list").data().toString(),
                http.get("/v3/auth/user/list").data().toString(),
                api.read(CONFIG, "tenant", NAMESPACE, "group", GROUP),
                api.hosts(SERVICE, place).toString());
    }

    private static List<Operation> operations(Http administrator) {
        return Json.elements(administrator.get("/v3/auth/operations").data()).stream()
                .map(item -> new Operation(
                        item.path("operation").asText(),
                        item.path("audience").asText(),
                        item.path("action").asText().equals("w"),
                        item.path("oneResource").asBoolean()))
                .toList();
    }

    private static Answer call(Operation operation, Http http, GrpcClient grpc, Object[] parameters) {
        if (operation.isGrpc()) {
            JsonNode body =
                    grpc.call(operation.name, join(grpcMembers(), parameters)).body();
            return new Answer(
                    body.path("success").asBoolean()
                            ? 200
                            : body.path("errorCode").asInt(),
                    body.toString());
        }
        String[] parts = operation.name.split("[ ?=]", -1);
        Object[] selector = parts.length == 2
                ? new Object[0]
                : new Object[] {
                    parts[2],
                    parts.length == 4
                            ? parts[3]
                            : Map.of("search", "blur", "show", "all", "delType", "ids")
                                    .getOrDefault(parts[2], "true")
                };
        Object[] listened = {"Listening-Configs", String.join("\u0002", CONFIG, GROUP, "stale", NAMESPACE) + "\u0001"};
        Reply reply = http.call(parts[0], parts[1].replace("*", NAMESPACE), join(join(selector, listened), parameters));
        return new Answer(reply.status(), reply.text() + unzipped(reply.bytes()));
    }

    private static Object[] grpcMembers() {
        return new Object[] {
            "type",
            "registerInstance",
            "instance",
            Map.of("ip", "127.0.0.1", "port", 8002),
            "subscribe",
            true,
            "configListenContexts",
            List.of(Map.of("dataId", CONFIG, "group", GROUP, "tenant", NAMESPACE, "md5", "")),
            "groupKeyPattern",
            NAMESPACE + ">>*>>*",
            "watchType",
            "WATCH",
            "initializing",
            true,
            "lockOperationEnum",
            "ACQUIRE",
            "lockInstance",
            Map.of("key", "their-lock", "expiredTime", 1000, "lockType", "NACOS_LOCK")
        };
    }

    private static String unzipped(byte[] body) {
        StringBuilder text = new StringBuilder();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(body))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                text.append(entry.getName()).append(new String(zip.readAllBytes(), StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
