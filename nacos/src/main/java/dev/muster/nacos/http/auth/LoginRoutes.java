package dev.muster.nacos.http.auth;

import static dev.muster.access.Action.READ;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.access.login.Login;
import dev.muster.access.rights.Rights;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Audits;
import dev.muster.nacos.wire.Gate;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Logging in, what a login allows, and what each operation needs. */
final class LoginRoutes {
    /** Short, so that the client has a real token soon after its user is made. */
    private static final int EMPTY_TOKEN_SECONDS = 300;

    private final AccessBackend access;

    LoginRoutes(AccessBackend access) {
        this.access = access;
    }

    void addTo(Routes routes) {
        routes.add(
                        HttpMethod.POST,
                        Guard.open(),
                        this::login,
                        "/v1/auth/login",
                        "/v1/auth/users/login",
                        "/v3/auth/user/login")
                .add(
                        HttpMethod.POST,
                        Guard.open(),
                        (request, response) -> response.softFailure(
                                409,
                                "the first administrator is made when the node starts, with MUSTER_ADMIN_PASSWORD or a"
                                        + " generated password"),
                        "/v1/auth/admin",
                        "/v1/auth/users/admin",
                        "/v3/auth/user/admin")
                .add(HttpMethod.GET, Guard.anyUser(READ), LoginRoutes::self, "/v3/auth/user/self")
                .add(
                        HttpMethod.GET,
                        Guard.administrator(READ),
                        (request, response) -> operations(routes, request, response),
                        "/v3/auth/operations");
    }

    private void login(Request request, Response response) {
        String username = request.fields().text("username");
        String password = requireNonNullElse(request.fields().exact("password"), "");
        Gate gate = request.door().gate();
        response.after(
                request.door()
                        .login(username, password, request)
                        .<Runnable>handle((login, failure) -> failure == null
                                ? () -> admit(login, response)
                                : () -> turnAway(username, Refusal.of(failure), gate, response)),
                Runnable::run);
    }

    private void admit(Login login, Response response) {
        String token = access.tokens().issue(login);
        response.header(HttpHeaders.AUTHORIZATION, "Bearer " + token)
                .json(Json.object(out ->
                        ticket(out, token, access.tokens().lifetimeSeconds(), login.isAdministrator(), login.name())));
    }

    /** A client that has a password logs in again and again until it gets a token, even where it needs none. */
    private static void turnAway(String username, Refusal refusal, Gate gate, Response response) {
        if (!gate.clientsOpen()) throw refusal;
        response.json(Json.object(out -> {
            ticket(out, Gate.EMPTY_TOKEN, EMPTY_TOKEN_SECONDS, false, username);
            out.writeStringField("message", "this token opens only what needs no login: " + refusal.reason());
        }));
    }

    private static void ticket(JsonGenerator out, String token, int seconds, boolean administrator, String username)
            throws IOException {
        out.writeStringField("accessToken", token);
        out.writeNumberField("tokenTtl", seconds);
        out.writeBooleanField("globalAdmin", administrator);
        out.writeStringField("username", username);
    }

    private static void self(Request request, Response response) {
        Rights rights = request.caller() instanceof Login login ? login.rights() : null;
        Map<String, String> actions = new TreeMap<>();
        for (Rights.Right right : rights == null ? Set.<Rights.Right>of() : rights.all())
            actions.merge(right.resource(), right.action() == READ ? "r" : "w", (one, other) -> "rw");
        response.data(Json.object(out -> {
            out.writeStringField("username", request.caller().name());
            out.writeBooleanField("globalAdmin", request.caller().isAdministrator());
            Json.field(
                    out,
                    "permissions",
                    actions.entrySet().stream()
                            .map(right -> Map.of("resource", right.getKey(), "action", right.getValue()))
                            .toList());
        }));
    }

    /** From the tables that requests are served by, so it cannot leave one out. */
    private void operations(Routes routes, Request request, Response response) {
        Map<String, Guard<?>> guards = new TreeMap<>(access.requestTypes());
        for (Routes.Entry entry : routes.entries())
            guards.put(entry.name(), request.door().guardOf(entry));
        response.data(Json.value(out -> {
            out.writeStartArray();
            for (Map.Entry<String, Guard<?>> operation : guards.entrySet()) {
                Guard<?> guard = operation.getValue();
                out.writeStartObject();
                out.writeStringField("operation", operation.getKey());
                out.writeStringField("audience", guard.audience().name().toLowerCase(Locale.ROOT));
                out.writeStringField("action", guard.action() == READ ? "r" : "w");
                out.writeBooleanField("oneResource", guard.resource() != null);
                out.writeBooleanField("audited", Audits.covers(operation.getKey(), guard));
                out.writeEndObject();
            }
            out.writeEndArray();
        }));
    }
}
