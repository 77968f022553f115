package dev.muster.nacos.http.core;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Operations;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The routes that steer the log and set how much the node logs. */
final class OpsRoutes {
    private final Operations operations;

    OpsRoutes(Operations operations) {
        this.operations = operations;
    }

    void addTo(Routes routes) {
        Guard<Request> change = Guard.administrator(WRITE);
        routes.add(POST, change, this::raft, "/v1/core/ops/raft", "/v2/core/ops/raft", "/v3/admin/core/ops/raft")
                .add(
                        GET,
                        Guard.administrator(READ),
                        OpsRoutes::ids,
                        "/v1/core/ops/idInfo",
                        "/v2/core/ops/ids",
                        "/v3/admin/core/ops/ids")
                .add(
                        PUT,
                        change,
                        logLevel((request, response) -> answer(request, response, null)),
                        "/v2/core/ops/log",
                        "/v3/admin/core/ops/log")
                .add(
                        PUT,
                        change,
                        logLevel((request, response) -> response.text("200")),
                        "/v1/core/ops/log",
                        "/v1/cs/ops/log")
                .add(
                        PUT,
                        change,
                        logLevel((request, response) -> response.ok()),
                        "/v1/ns/operator/log",
                        "/v1/ns/ops/log",
                        "/v3/admin/ns/ops/log",
                        "/v3/admin/cs/ops/log");
    }

    /** Muster has one log, so {@code groupId} makes no difference. */
    private void raft(Request request, Response response) {
        Fields order = fields(request);
        String command = order.required("command");
        CompletableFuture<String> done = switch (command) {
            case "transferLeader" -> operations.transferLeadership(order.required("value"));
            case "removePeer", "removePeers" -> {
                String member = order.required("value");
                if (member.contains(",")) throw Fields.invalid("value", "one node at a time", member);
                yield operations.remove(member);
            }
            case "doSnapshot" ->
                throw Fault.UNSUPPORTED.because("doSnapshot is not supported: the log takes its snapshots by itself,"
                        + " and `muster snapshot save` makes a backup");
            case "changePeers", "resetPeers", "restRaftCluster", "resetRaftCluster" ->
                throw Fault.UNSUPPORTED.because(command + " is not supported: `muster cluster` adds and removes nodes,"
                        + " and `muster snapshot restore` founds a cluster anew");
            default -> throw Fields.invalid("command", "transferLeader or removePeer", command);
        };
        response.after(done, sentence -> answer(request, response, sentence));
    }

    /** These are the counters of Nacos's embedded database. Muster has none, like a Nacos on MySQL. */
    private static void ids(Request request, Response response) {
        answer(request, response, request.api() == Api.V1 ? Map.of() : List.of());
    }

    private Routes.Route logLevel(Routes.Route answer) {
        return (request, response) -> {
            Fields order = fields(request);
            operations.setLogLevel(order.required("logName"), order.required("logLevel"));
            answer.serve(request, response);
        };
    }

    private static void answer(Request request, Response response, @Nullable Object data) {
        if (request.api() == Api.V3) response.data(CoreApi.json(data));
        else response.json(Replies.oldEnvelope(null, CoreApi.json(data)));
    }

    /** Nacos takes some of these as JSON and some as parameters. */
    private static Fields fields(Request request) {
        boolean json = request.body().toStringUtf8().stripLeading().startsWith("{");
        return json ? Json.parse(request.body().toByteArray(), "the body") : request.fields();
    }
}
