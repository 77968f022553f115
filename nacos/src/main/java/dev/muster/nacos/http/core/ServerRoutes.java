package dev.muster.nacos.http.core;

import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import io.vertx.core.http.HttpMethod;

/** Routes about the server itself. The ports open only once the node can serve, so it is ready until it drains. */
final class ServerRoutes {

    private boolean draining;

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Guard.open(), (request, response) -> response.ok(), "/v3/admin/core/state/liveness")
                .add(HttpMethod.GET, Guard.open(), this::readiness, "/v3/admin/core/state/readiness")
                .add(HttpMethod.GET, Guard.open(), this::status, "/v1/ns/operator/metrics");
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
}
