package dev.muster.nacos.http.metrics;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import io.vertx.core.Context;

/** The metrics route of one event loop. */
public final class MetricsApi {
    private MetricsApi() {}

    public static void addTo(Routes routes, Context context, Backend backend) {}
}
