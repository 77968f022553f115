package dev.muster.nacos;

import dev.muster.nacos.grpc.GrpcEndpoint;
import dev.muster.nacos.http.HttpEndpoint;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One event loop's share of the connections to the Nacos ports. */
final class PortVerticle extends VerticleBase {
    private static final int CHECK_INTERVAL_MS = 1000;
    private static final Duration DRAIN_TIME = Duration.ofSeconds(3);
    private static final int MAX_CALLS_PER_CONNECTION = 1000;
    private static final int WINDOW_BYTES = 1024 * 1024;
    private static final int ACCEPT_BACKLOG = 4096;

    private final NacosPorts ports;
    private final Function<Context, GrpcEndpoint> newGrpc;
    private final Function<Context, HttpEndpoint> newHttp;
    private final List<HttpServer> servers = new ArrayList<>();
    private Runnable dismissClients = () -> {};

    PortVerticle(NacosPorts ports, Function<Context, GrpcEndpoint> newGrpc, Function<Context, HttpEndpoint> newHttp) {
        this.ports = ports;
        this.newGrpc = newGrpc;
        this.newHttp = newHttp;
    }

    @Override
    public Future<?> start() {
        GrpcEndpoint grpc = newGrpc.apply(context);
        HttpEndpoint http = newHttp.apply(context);
        vertx.setPeriodic(CHECK_INTERVAL_MS, timer -> grpc.checkClients());
        dismissClients = () -> {
            grpc.sendClientsAway();
            http.releaseLongPolls();
        };
        Handler<HttpServerRequest> handler = request -> {
            if (GrpcEndpoint.isGrpc(request)) grpc.handle(request);
            else http.handle(request);
        };
        // The main port opens last: whoever finds it ready goes on to the gRPC port.
        Future<?> opened = Future.succeededFuture();
        for (int port : List.of(ports.grpcPort(), ports.mainPort())) {
            for (String address : ports.addresses()) opened = opened.compose(done -> listen(address, port, handler));
        }
        return opened;
    }

    @Override
    public Future<?> stop() {
        List<Future<Void>> closed =
                servers.stream().map(server -> server.shutdown(DRAIN_TIME)).toList();
        dismissClients.run();
        return Future.join(closed);
    }

    private Future<?> listen(String address, int port, Handler<HttpServerRequest> handler) {
        HttpServerOptions options = HttpEndpoint.withLimits(new HttpServerOptions())
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setHttp2ConnectionWindowSize(WINDOW_BYTES)
                .setInitialSettings(new Http2Settings()
                        .setMaxConcurrentStreams(MAX_CALLS_PER_CONNECTION)
                        .setInitialWindowSize(WINDOW_BYTES));
        HttpServer server = vertx.createHttpServer(options)
                .requestHandler(handler)
                // A client that resets its connection or speaks another protocol is no news for the operator.
                .exceptionHandler(ignored -> {})
                .connectionHandler(connection -> connection.exceptionHandler(ignored -> {}));
        servers.add(server);
        return server.listen(port, address).recover(failure -> {
            String role =
                    port == ports.mainPort() ? "the main port" : "the gRPC port, main + " + NacosPorts.GRPC_OFFSET;
            return Future.failedFuture(new IOException(
                    "cannot listen on %s port %d (%s): %s; free it, or change nacos.server.main.port or muster.bind"
                            .formatted(address, port, role, failure.getMessage())));
        });
    }
}
