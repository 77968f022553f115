package dev.muster.nacos.http.core;

import static dev.muster.access.Action.READ;
import static io.vertx.core.http.HttpMethod.GET;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Operations;
import java.util.List;
import java.util.Map;

/** Routes about the server itself. The ports open only once the node can serve, so it is ready until it drains. */
final class ServerRoutes {
    private static final String ACTUATOR = "/actuator/health";

    static final List<String> LIVENESS = List.of(
            "/v1/console/health/liveness",
            "/v2/console/health/liveness",
            "/v3/admin/core/state/liveness",
            ACTUATOR + "/liveness");
    static final List<String> READINESS = List.of(
            "/v1/console/health/readiness",
            "/v2/console/health/readiness",
            "/v3/admin/core/state/readiness",
            // Where the maintainer client of Nacos 3.0 asks.
            "/v3/admin/core/ops/readiness",
            ACTUATOR + "/readiness",
            ACTUATOR);

    private final Operations operations;
    private boolean draining;

    ServerRoutes(Operations operations) {
        this.operations = operations;
    }

    void addTo(Routes routes) {
        for (String path : LIVENESS)
            routes.add(GET, Guard.open(), (request, response) -> probe(path, request, response, true), path);
        for (String path : READINESS)
            routes.add(GET, Guard.open(), (request, response) -> probe(path, request, response, !draining), path);
        routes.add(
                        GET,
                        Guard.open(),
                        (request, response) -> response.json(status(!draining)),
                        "/v1/ns/operator/metrics")
                .add(GET, Guard.anyClient(READ), this::state, "/v1/console/server/state")
                .add(GET, Guard.anyUser(READ), this::state, "/v3/admin/core/state")
                .add(
                        GET,
                        Guard.anyUser(READ),
                        this::ownState,
                        "/v1/core/cluster/health",
                        "/v2/core/cluster/node/self/health")
                .add(
                        GET,
                        Guard.anyClient(READ),
                        (request, response) -> response.json(Replies.oldEnvelope(null, CoreApi.json(null))),
                        "/v1/console/server/announcement",
                        "/v1/console/server/guide");
    }

    void drain() {
        draining = true;
    }

    private static void probe(String path, Request request, Response response, boolean good) {
        if (path.startsWith(ACTUATOR)) response.send(good ? 200 : 503, "application/json", status(good));
        else if (!good) throw Fault.UNAVAILABLE.because("the node is stopping");
        else if (request.api() == Api.V1) response.text("OK");
        else response.ok();
    }

    private void state(Request request, Response response) {
        response.data(CoreApi.json(operations.state()));
    }

    private void ownState(Request request, Response response) {
        Replies.wrapped(request, response, null, CoreApi.json(word(!draining)));
    }

    private static ByteString status(boolean up) {
        return CoreApi.json(Map.of("status", word(up)));
    }

    private static String word(boolean up) {
        return up ? "UP" : "DOWN";
    }
}
