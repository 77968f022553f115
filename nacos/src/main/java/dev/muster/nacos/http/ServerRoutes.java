package dev.muster.nacos.http;

import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Json;
import io.vertx.core.http.HttpMethod;

/** Routes about the server itself. The ports open only once the node can serve, so it is ready until it drains. */
final class ServerRoutes {
    private static final int TOKEN_SECONDS = 18_000;

    private boolean draining;

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, (request, response) -> response.ok(), "/v3/admin/core/state/liveness")
                .add(HttpMethod.GET, this::readiness, "/v3/admin/core/state/readiness")
                .add(HttpMethod.GET, this::status, "/v1/ns/operator/metrics")
                .add(
                        HttpMethod.POST,
                        ServerRoutes::login,
                        "/v1/auth/login",
                        "/v1/auth/users/login",
                        "/v3/auth/user/login");
    }

    void drain() {
        draining = true;
    }

    private void readiness(Request request, Response response) {
        if (draining) throw Fault.UNAVAILABLE.because("the node is stopping");
        response.ok();
    }

    private void status(Request request, Response response) {
        response.json(Json.object(out -> out.writeStringField("status", draining ? "DOWN" : "UP")));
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
