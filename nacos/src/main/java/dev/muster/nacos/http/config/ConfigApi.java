package dev.muster.nacos.http.config;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import io.vertx.core.Context;

/** All config routes of one event loop. */
public final class ConfigApi {
    public static final long MAX_HOLD_MS = LongPolls.MAX_HOLD_MS;

    private final LongPolls longPolls;

    public ConfigApi(Routes routes, Context context, Backend backend) {
        longPolls = new LongPolls(context, backend.configs());
        longPolls.addTo(routes);
        new ConfigRoutes(backend.configs()).addTo(routes);
        new HistoryRoutes(backend.configs().store(), backend.configs().json()).addTo(routes);
    }

    /** Answers the requests that are being held. */
    public void release() {
        longPolls.releaseAll();
    }
}
