package dev.muster.nacos.http.metrics;

import com.google.protobuf.ByteString;
import dev.muster.access.Action;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import org.jspecify.annotations.Nullable;

/** The metrics route of one event loop. The metrics name no config, service or user, so any client may read them. */
public final class MetricsApi {
    private final Context context;
    private final Backend backend;
    private @Nullable Future<ByteString> latest;

    private MetricsApi(Context context, Backend backend) {
        this.context = context;
        this.backend = backend;
    }

    public static void addTo(Routes routes, Context context, Backend backend) {
        routes.add(
                HttpMethod.GET,
                Guard.anyClient(Action.READ),
                new MetricsApi(context, backend)::scrape,
                "/actuator/prometheus");
    }

    /** Requests that arrive during a scrape share it, so no queue of them can form. */
    private void scrape(Request request, Response response) {
        if (latest == null || latest.isComplete())
            latest = context.executeBlocking(() -> Scrape.take(backend.metrics(), backend.traffic()), false);
        latest.onComplete(text -> response.send(200, Scrape.CONTENT_TYPE, text), response::refuse);
    }
}
