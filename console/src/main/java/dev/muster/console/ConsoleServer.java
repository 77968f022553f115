package dev.muster.console;

import dev.muster.nacos.http.HttpEndpoint;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The console's port, on one event loop: its pages, and the v3 routes that they call. */
public final class ConsoleServer extends VerticleBase {
    private static final String API = "/v3/";

    /** Enough for any number of operators, and few enough that this port cannot use up the clients' file descriptors. */
    private static final int MAX_CONNECTIONS = 1000;

    private final List<String> addresses;
    private final int port;
    private final BiFunction<Vertx, HttpServerOptions, HttpServer> newServer;
    private final Function<Context, Handler<HttpServerRequest>> newApi;
    private int connections;

    // Made at the first request, so that a node whose console nobody opens does not pay for them.
    private @Nullable Pages pages;
    private @Nullable Handler<HttpServerRequest> api;

    /** Deploying it fails with an {@link IOException} if the port cannot be opened on every address. */
    public ConsoleServer(
            List<String> addresses,
            int port,
            BiFunction<Vertx, HttpServerOptions, HttpServer> newServer,
            Function<Context, Handler<HttpServerRequest>> newApi) {
        this.addresses = addresses;
        this.port = port;
        this.newServer = newServer;
        this.newApi = newApi;
    }

    @Override
    public Future<?> start() {
        Future<?> opened = Future.succeededFuture();
        for (String address : addresses) opened = opened.compose(done -> listen(address));
        return opened;
    }

    private Future<?> listen(String address) {
        // Without cleartext HTTP/2, which no browser speaks, a connection is counted before it has sent anything.
        HttpServerOptions options =
                HttpEndpoint.withLimits(new HttpServerOptions()).setHttp2ClearTextEnabled(false);
        return newServer
                .apply(vertx, options)
                .requestHandler(this::handle)
                // A browser that resets its connection is no news for the operator.
                .exceptionHandler(ignored -> {})
                .connectionHandler(connection -> {
                    connection.exceptionHandler(ignored -> {}).closeHandler(closed -> connections--);
                    if (++connections > MAX_CONNECTIONS) connection.close();
                })
                .listen(port, address)
                .recover(failure -> Future.failedFuture(new IOException("cannot listen on %s port %d (the console): %s"
                        .formatted(address, port, failure.getMessage()))));
    }

    private void handle(HttpServerRequest request) {
        request.response()
                .putHeader(Pages.POLICY_HEADER, Pages.INERT)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin");
        if (request.uri().startsWith(API)) {
            if (api == null) api = newApi.apply(context);
            api.handle(request);
        } else {
            if (pages == null) pages = new Pages(context);
            pages.serve(request);
        }
    }
}
