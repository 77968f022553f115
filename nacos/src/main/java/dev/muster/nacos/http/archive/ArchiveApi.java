package dev.muster.nacos.http.archive;

import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import io.vertx.core.Context;

/** All routes about many configs at once, on one event loop. */
public final class ArchiveApi {
    private ArchiveApi() {}

    public static void addTo(Routes routes, Context context, Backend backend) {}
}
