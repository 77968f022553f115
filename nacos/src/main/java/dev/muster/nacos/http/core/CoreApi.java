package dev.muster.nacos.http.core;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import io.vertx.core.Context;

/** All routes about the server, on one event loop. */
public final class CoreApi {
    private final ServerRoutes server = new ServerRoutes();

    public CoreApi(Routes routes, Context context, Backend backend) {
        server.addTo(routes);
        new MemberRoutes(backend.calls().members()).addTo(routes);
    }

    /** From now on the node says that it is not ready. */
    public void drain() {
        server.drain();
    }
}
