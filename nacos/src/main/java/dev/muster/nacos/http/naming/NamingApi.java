package dev.muster.nacos.http.naming;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import io.vertx.core.Context;

/** All naming routes of one event loop. */
public final class NamingApi {
    public NamingApi(Routes routes, Context context, Backend backend, UdpPushes udp) {
        new InstanceRoutes(backend.naming(), udp).addTo(routes);
        new ServiceRoutes(backend.naming()).addTo(routes);
    }

    /** Answers the requests that are being held. */
    public void release() {}
}
