package dev.muster.etcd.port;

import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.Outcome;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.service.Services;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.State;
import dev.muster.grpc.StatusException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The routes that say how the node is. They need no login, and name no key. */
final class Probes {
    private final Loop loop;
    private final Gate gate;
    private final LongSupplier watchers;

    Probes(Loop loop, Gate gate, LongSupplier watchers) {
        this.loop = loop;
        this.gate = gate;
        this.watchers = watchers;
    }

    /** Returns whether the request was for one of them. */
    boolean answer(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        switch (String.valueOf(request.path())) {
            case "/version" ->
                json(response, JsonObject.of("etcdserver", Services.VERSION, "etcdcluster", Services.CLUSTER_VERSION));
            case "/metrics" -> text(response, "text/plain; version=0.0.4; charset=utf-8", metrics());
            case "/livez" -> text(response, "text/plain", "ok\n");
            case "/readyz" ->
                check(
                        response,
                        false,
                        true,
                        reason -> text(response, "text/plain", reason == null ? "ok\n" : reason + "\n"));
            case "/health" -> health(request);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void health(HttpServerRequest request) {
        List<String> query = List.of(Objects.toString(request.query(), "").split("&", -1));
        check(
                request.response(),
                query.contains("serializable=true"),
                query.contains("exclude=NOSPACE"),
                reason -> json(
                        request.response(),
                        JsonObject.of(
                                "health", Boolean.toString(reason == null), "reason", Objects.toString(reason, ""))));
    }

    /** Sets the status, and hands over why the node is not well, or null. */
    private void check(
            HttpServerResponse response, boolean alone, boolean despiteAlarm, Consumer<@Nullable String> next) {
        Consumer<Boolean> judge = current -> {
            State state = loop.store().state();
            StatusException closure = gate.closure(state.accounts());
            String reason = null;
            if (!current) reason = "RAFT NO LEADER";
            else if (closure != null) reason = closure.reason();
            else if (!despiteAlarm && state.alarm() != State.Alarm.NONE) reason = "ALARM NOSPACE";
            response.setStatusCode(reason == null ? 200 : 503);
            next.accept(reason);
        };
        if (alone || !loop.headers().hasLeader()) judge.accept(alone);
        else loop.catchUp(outcome -> judge.accept(outcome instanceof Outcome.Applied));
    }

    /** Under etcd's names, for its dashboards and alerts. */
    private String metrics() {
        KeySpace space = loop.store().state().space();
        CoordinationLog.Leadership leadership = loop.store().log().leadership();
        return gauge("etcd_server_has_leader", leadership.leader() != null ? 1 : 0)
                + gauge("etcd_server_is_leader", leadership.leading() ? 1 : 0)
                + gauge("etcd_server_quota_backend_bytes", loop.store().quotaBytes())
                + gauge("etcd_mvcc_db_total_size_in_bytes", space.bytes())
                + gauge("etcd_mvcc_db_total_size_in_use_in_bytes", space.bytes())
                + gauge("etcd_debugging_mvcc_keys_total", space.live().size())
                + gauge("etcd_debugging_mvcc_current_revision", space.revision())
                + gauge("etcd_debugging_mvcc_compact_revision", Math.max(0, space.compacted()))
                + gauge("etcd_debugging_mvcc_watcher_total", watchers.getAsLong());
    }

    private static String gauge(String name, long value) {
        return "# TYPE " + name + " gauge\n" + name + " " + value + "\n";
    }

    private static void json(HttpServerResponse response, JsonObject body) {
        text(response, "application/json", body.encode());
    }

    private static void text(HttpServerResponse response, String type, String body) {
        response.putHeader(HttpHeaders.CONTENT_TYPE, type).end(body);
    }
}
