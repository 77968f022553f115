package dev.muster.nacos.http;

import dev.muster.nacos.wire.Json;
import io.vertx.core.http.HttpMethod;

/** Routes about the server itself. The ports open only once the node can serve, so an answer means that it is ready. */
final class ServerRoutes {
    private static final int TOKEN_SECONDS = 18_000;

    private ServerRoutes() {}

    static void addTo(Routes routes) {
        routes.add(
                        HttpMethod.GET,
                        (request, response) -> response.ok(),
                        "/v3/admin/core/state/readiness",
                        "/v3/admin/core/state/liveness")
                .add(
                        HttpMethod.GET,
                        (request, response) -> response.json(Json.object(out -> out.writeStringField("status", "UP"))),
                        "/v1/ns/operator/metrics")
                .add(
                        HttpMethod.POST,
                        ServerRoutes::login,
                        "/v1/auth/login",
                        "/v1/auth/users/login",
                        "/v3/auth/user/login");
    }

    /** Nothing checks the token, but a client that has a password logs in again and again until it gets one. */
    private static void login(Request request, Response response) {
        String username = request.fields().text("username");
        response.json(Json.object(out -> {
            out.writeStringField("accessToken", "AUTH_DISABLED");
            out.writeNumberField("tokenTtl", TOKEN_SECONDS);
            out.writeBooleanField("globalAdmin", true);
            out.writeStringField("username", username);
        }));
    }
}
