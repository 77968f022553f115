package dev.muster.acceptance.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins where the client routes are open. */
class LoginIT extends WireTest {
    @ParameterizedTest
    @ValueSource(strings = {"/v1/auth/login", "/v1/auth/users/login", "/v3/auth/user/login"})
    void anyPasswordGetsATokenThatOpensNoAdminRoute(String route) {
        String token = token(http.post(route, "username", "app", "password", "secret"));

        Http client = http.with("accessToken", token);
        new NacosApi(client).publish("login", "text");
        assertThat(client.get("/v3/auth/user/list").hasCode(403, 10001).text()).contains("were not accepted");
    }

    @Test
    void onlyTheRightPasswordOpensAdminRoutes() {
        node.as(Node.ADMIN, "wrong").get("/v3/auth/user/list").hasCode(403, 10001);
        node.as(Node.ADMIN, Node.ADMIN_PASSWORD).get("/v3/auth/user/list").data();
    }

    @Test
    void webPagesAndForeignHostNamesAreRefused() throws IOException {
        String route = "/v1/ns/service/list";

        http.with("Origin", "http://" + node.address()).get(route).hasStatus(403);
        http.with("Sec-Fetch-Site", "cross-site").get(route).hasStatus(403);
        http.with("Sec-Fetch-Site", "none").get(route).ok();
        for (String path : List.of("/nacos" + route)) {
            assertThat(getWithHost(path, "localhost:" + node.port())).contains("200 OK");
            assertThat(getWithHost(path, "rebound.example")).contains("403 Forbidden", "muster.auth.host-names");
        }
    }

    @Test
    void forwardedForIsNotBelievedAndAWriterWithATokenIsNamed() {
        new NacosApi(http.with("accessToken", node.token()).with("X-Forwarded-For", "127.0.0.9"))
                .publish("forwarded", "text");

        JsonNode entry = http.get("/v3/admin/core/audit", "text", "config/forwarded")
                .data()
                .at("/pageItems/0");
        assertThat(entry.path("ip").asText()).isEqualTo("127.0.0.1");
        assertThat(entry.path("user").asText()).isEqualTo(Node.ADMIN);
    }

    @Test
    void fiveHundredLoginsAtOnceLeaveOtherTrafficUnharmed() {
        List<CompletableFuture<Reply>> logins = IntStream.range(0, 500)
                .mapToObj(i -> http.send("POST", "/v3/auth/user/login", "username", "fleet", "password", "secret"))
                .toList();

        int round = 0;
        do {
            api.publish("beside-logins", "round " + ++round);
            assertThat(api.read("beside-logins")).isEqualTo("round " + round);
        } while (!logins.stream().allMatch(Future::isDone));

        logins.forEach(login -> token(login.join()));
    }

    /** The JDK's client lets nobody choose the Host. */
    private String getWithHost(String path, String host) throws IOException {
        try (Socket socket = new Socket(node.host(), node.port())) {
            socket.getOutputStream()
                    .write("GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n"
                            .formatted(path, host)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static String token(Reply login) {
        JsonNode body = login.ok().json();
        assertThat(body.path("tokenTtl").asLong()).isPositive();
        assertThat(body.path("accessToken").asText()).isNotBlank();
        return body.path("accessToken").asText();
    }
}
