package dev.muster.nacos.http.auth;

import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;

/** All routes about accounts, on one event loop. */
public final class AuthApi {
    private static final int TOKEN_SECONDS = 18_000;

    private AuthApi() {}

    public static void addTo(Routes routes, Context context, Backend backend) {
        routes.add(
                HttpMethod.POST,
                Guard.open(),
                AuthApi::login,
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
