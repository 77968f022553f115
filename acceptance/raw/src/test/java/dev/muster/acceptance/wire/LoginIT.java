package dev.muster.acceptance.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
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

    private static String token(Reply login) {
        JsonNode body = login.ok().json();
        assertThat(body.path("tokenTtl").asLong()).isPositive();
        assertThat(body.path("accessToken").asText()).isNotBlank();
        return body.path("accessToken").asText();
    }
}
