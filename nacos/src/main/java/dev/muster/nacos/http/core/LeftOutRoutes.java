package dev.muster.nacos.http.core;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import dev.muster.access.Action;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The routes that Nacos has and Muster leaves out on purpose. */
final class LeftOutRoutes {
    private LeftOutRoutes() {}

    static void addTo(Routes routes) {
        Routes.Route ai = refuse("the registry of MCP servers, agents and prompts is not supported");
        for (HttpMethod method : List.of(GET, POST, PUT, DELETE))
            routes.add(method, Guard.anyUser(method.equals(GET) ? Action.READ : Action.WRITE), ai, "/v3/admin/ai/*");
        routes.add(GET, Guard.anyClient(Action.READ), ai, "/v3/client/ai/*")
                .add(GET, Guard.anyUser(Action.READ), refuse("CMDB is not supported"), "/v1/cmdb/*");

        Guard<Request> change = Guard.administrator(Action.WRITE);
        Routes.Route members =
                refuse("changing the list of nodes here is not supported: use cluster.conf and `muster cluster`");
        routes.add(
                        POST,
                        change,
                        members,
                        "/v1/core/cluster/report",
                        "/v1/core/cluster/switch/lookup",
                        "/v1/core/cluster/server/leave")
                .add(
                        PUT,
                        change,
                        members,
                        "/v2/core/cluster/lookup",
                        "/v2/core/cluster/node/list",
                        "/v3/admin/core/cluster/lookup",
                        "/v3/admin/core/cluster/node/list")
                .add(DELETE, change, members, "/v2/core/cluster/nodes");
    }

    private static Routes.Route refuse(String reason) {
        return (request, response) -> response.refuse(Fault.UNSUPPORTED.because(reason));
    }
}
