package dev.muster.nacos.http.naming;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.NamingBackend;
import io.vertx.core.Context;

/** All naming routes of one event loop. */
public final class NamingApi {
    private final ServiceWatches watches;

    public NamingApi(Routes routes, Context context, Backend backend, UdpPushes udp) {
        NamingBackend naming = backend.naming();
        new InstanceRoutes(naming, udp).addTo(routes);
        new InstanceEditRoutes(naming).addTo(routes);
        new InstanceCatalogRoutes(naming).addTo(routes);
        new ServiceRoutes(naming).addTo(routes);
        new ServiceCatalogRoutes(naming).addTo(routes);
        new InspectionRoutes(naming).addTo(routes);
        new ClientRoutes(naming).addTo(routes);
        new OperatorRoutes(naming).addTo(routes);
        new PrometheusTargets(naming).addTo(routes);
        watches = new ServiceWatches(context, naming);
        watches.addTo(routes);
    }

    /** Answers the requests that are being held. */
    public void release() {
        watches.releaseAll();
    }
}
