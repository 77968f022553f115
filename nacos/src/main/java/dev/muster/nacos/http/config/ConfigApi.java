package dev.muster.nacos.http.config;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ConfigBackend;
import io.vertx.core.Context;

/** All config routes of one event loop. */
public final class ConfigApi {
    public static final long MAX_HOLD_MS = LongPolls.MAX_HOLD_MS;

    private final LongPolls longPolls;

    public ConfigApi(Routes routes, Context context, Backend backend) {
        ConfigBackend configs = backend.configs();
        longPolls = new LongPolls(context, configs);
        longPolls.addTo(routes);
        new ConfigRoutes(configs).addTo(routes);
        new SearchRoutes(context, configs.store()).addTo(routes);
        new HistoryRoutes(configs).addTo(routes);
        new GrayRoutes(configs).addTo(routes);
        new ListenerRoutes(backend.calls().questions()).addTo(routes);
        new NamespaceRoutes(configs.store()).addTo(routes);
        new StoreRoutes(configs.store()).addTo(routes);
    }

    /** Answers the requests that are being held. */
    public void release() {
        longPolls.releaseAll();
    }
}
