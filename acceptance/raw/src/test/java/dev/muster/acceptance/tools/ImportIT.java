package dev.muster.acceptance.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One Muster stands in for the Nacos that another imports from. */
class ImportIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static final int CONFIGS = 510;
    private static final String CONTENT = " 名字: 😀\r\n";
    private static final Map<String, String> LOGIN = Map.of("NACOS_PASSWORD", Node.ADMIN_PASSWORD);

    @Test
    void everythingDurableIsCopiedOnceAndLaterEditsAreKept() throws IOException {
        Node source = sandbox.node();
        Node target = sandbox.node();
        source.launch();
        target.start();
        source.awaitReady();
        fill(source);
        Commands muster = new Commands(sandbox, target);

        assertThat(muster.run(1, "import", "nacos", source.address())).contains("--from-user");
        assertThat(copy(muster, 0, source.address(), "--dry-run", "-n", "public")
                        .at("/instances/new")
                        .asInt())
                .isEqualTo(2);
        assertThat(target.api().ports("db")).isEmpty();

        JsonNode first = copy(muster, 0, source.address());
        assertThat(column(first, "new")).containsExactly(1, CONFIGS + 1, 1, 1, 2);
        assertThat(first.path("remarks").toString()).contains("web", "ephemeral and disabled");
        assertThat(export(target)).isEqualTo(export(source));
        for (String route : List.of("/v3/admin/ns/service", "/v3/admin/ns/instance/list")) {
            assertThat(target.http().get(route, "serviceName", "db").data())
                    .isEqualTo(source.http().get(route, "serviceName", "db").data());
        }
        assertThat(target.api().ports("web")).isEmpty();

        target.api().publish("app.yaml", "edited");
        HttpServer older = withoutV3(source);
        try {
            String url = "http://127.0.0.1:" + older.getAddress().getPort() + "/nacos/#/login";
            JsonNode second = copy(muster, 1, url);
            assertThat(column(second, "same")).containsExactly(1, CONFIGS, 1, 1, 2);
            assertThat(second.path("remarks").toString()).contains("public/DEFAULT_GROUP/app.yaml", "--overwrite");
            assertThat(target.api().read("app.yaml")).isEqualTo("edited");

            assertThat(column(copy(muster, 0, url, "--overwrite", "-n", "public"), "replaced"))
                    .containsExactly(0, 1, 0, 0, 0);
            assertThat(export(target)).isEqualTo(export(source));
        } finally {
            older.stop(0);
        }
    }

    private static void fill(Node node) throws IOException {
        Http http = node.http();
        NacosApi api = node.api();
        http.post("/v3/admin/core/namespace", "namespaceId", "dev", "namespaceName", "开发", "namespaceDesc", "d")
                .data();
        Object[] many = IntStream.range(0, CONFIGS)
                .boxed()
                .flatMap(i -> List.of("G/c" + i, "v" + i).stream())
                .toArray();
        Zips.upload(http, "/v3/admin/cs/config/import?namespaceId=dev", Zips.of(many))
                .data();
        api.publish("app.yaml", CONTENT, "type", "yaml", "desc", "d", "appName", "shop", "config_tags", "a,b");
        http.post("/v1/ns/service", "serviceName", "db", "protectThreshold", 0.3, "metadata", "owner=ops")
                .ok();
        api.checkHealthBy("db", "type", "NONE");
        api.register("db", 1, "ephemeral", false, "weight", 2.5, "metadata", "role=primary");
        api.register("db", 2, "ephemeral", false, "enabled", false);
        api.register("web", 3, "enabled", false, "metadata", "preserved.ip.delete.timeout=600000");
    }

    private static JsonNode copy(Commands muster, int status, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of("import", "nacos", "--json"));
        command.addAll(List.of(arguments));
        List<String> lines = muster.start(LOGIN, command.toArray(String[]::new))
                .awaitExit(status)
                .lines()
                .toList();
        assertThat(lines).contains("public: configs 1 of 1");
        return Json.parse(lines.get(lines.size() - 1));
    }

    private static List<Integer> column(JsonNode tally, String result) {
        return List.of("namespaces", "configs", "services", "clusters", "instances").stream()
                .map(kind -> tally.path(kind).path(result).asInt())
                .toList();
    }

    private static List<Map<String, String>> export(Node node) throws IOException {
        List<Map<String, String>> exports = new ArrayList<>();
        for (String namespace : List.of("public", "dev")) {
            exports.add(Zips.read(node.http()
                    .get("/v3/admin/cs/config/export", "namespaceId", namespace)
                    .ok()
                    .bytes()));
        }
        return exports;
    }

    /** The node as a Nacos 2 would look. */
    private static HttpServer withoutV3(Node node) throws IOException {
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/nacos/v1/", exchange -> {
            var request = HttpRequest.newBuilder(URI.create("http://" + node.address() + exchange.getRequestURI()))
                    .method(
                            exchange.getRequestMethod(),
                            HttpRequest.BodyPublishers.ofByteArray(
                                    exchange.getRequestBody().readAllBytes()));
            for (String header : List.of("Authorization", "Content-Type")) {
                exchange.getRequestHeaders()
                        .getOrDefault(header, List.of())
                        .forEach(value -> request.header(header, value));
            }
            HttpResponse<byte[]> reply = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                    .join();
            // Kept open, each connection of this server would wait for a delayed acknowledgement.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
            exchange.getResponseBody().write(reply.body());
            exchange.close();
        });
        server.start();
        return server;
    }
}
