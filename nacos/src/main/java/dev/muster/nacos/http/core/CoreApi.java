package dev.muster.nacos.http.core;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.CallBackend;
import dev.muster.nacos.wire.Json;
import io.vertx.core.json.jackson.JacksonCodec;
import org.jspecify.annotations.Nullable;

/** All routes about the server, on one event loop. */
public final class CoreApi {
    private final ServerRoutes server;

    public CoreApi(Routes routes, Backend backend) {
        CallBackend calls = backend.calls();
        server = new ServerRoutes(calls.operations());
        server.addTo(routes);
        new MemberRoutes(calls.members()).addTo(routes);
        new OpsRoutes(calls.operations()).addTo(routes);
        new LoaderRoutes(calls).addTo(routes);
        LeftOutRoutes.addTo(routes);
    }

    /** Whether the route says only that the node is alive or ready. */
    public static boolean isProbe(String route) {
        return ServerRoutes.LIVENESS.contains(route) || ServerRoutes.READINESS.contains(route);
    }

    /** From now on the node says that it is not ready. */
    public void drain() {
        server.drain();
    }

    static ByteString json(@Nullable Object value) {
        return Json.value(out -> JacksonCodec.encodeJson(value, out));
    }
}
