package dev.muster.nacos;

import static java.util.Objects.requireNonNull;

import dev.muster.grpc.Http2;
import dev.muster.nacos.grpc.GrpcEndpoint;
import dev.muster.nacos.http.HttpEndpoint;
import dev.muster.nacos.wire.Members;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One event loop's share of the connections to the Nacos ports. */
final class PortVerticle extends VerticleBase {
    private static final int CHECK_INTERVAL_MS = 1000;
    private static final int MOVE_POLL_MS = 50;
    private static final int MOVE_POLLS = 60;
    private static final Duration FINISH_TIME = Duration.ofSeconds(3);
    private static final int MAX_CALLS_PER_CONNECTION = 1000;

    /** Who takes the requests of this loop. */
    record Endpoints(GrpcEndpoint grpc, HttpEndpoint http, Handler<HttpServerRequest> muster) {
        void handle(HttpServerRequest request) {
            if (Http2.isGrpc(request)) grpc.handle(request);
            else if (request.uri().startsWith(NacosServer.MUSTER_PATH)) muster.handle(request);
            else http.handle(request);
        }
    }

    private final NacosPorts ports;
    private final Members members;
    private final Admission admission;
    private final Function<Context, Endpoints> newEndpoints;
    private final List<HttpServer> servers = new ArrayList<>();
    private @Nullable Endpoints started;

    PortVerticle(NacosPorts ports, Members members, Admission admission, Function<Context, Endpoints> newEndpoints) {
        this.admission = admission;
        this.ports = ports;
        this.members = members;
        this.newEndpoints = newEndpoints;
    }

    @Override
    public Future<?> start() {
        Endpoints endpoints = newEndpoints.apply(context);
        started = endpoints;
        vertx.setPeriodic(CHECK_INTERVAL_MS, timer -> endpoints.grpc.checkClients());
        Future<?> opened = Future.succeededFuture();
        for (int port : ports.inOpeningOrder()) {
            for (String address : ports.addresses()) opened = opened.compose(done -> listen(address, port, endpoints));
        }
        return opened;
    }

    /** Moves clients to another node if there is one, then finishes the requests in hand and closes. */
    @Override
    public Future<?> stop() {
        Endpoints endpoints = requireNonNull(started);
        admission.drain();
        endpoints.http.drain();
        boolean elsewhere = members.list().stream().anyMatch(member -> member.up() && !member.self());
        if (elsewhere) endpoints.grpc.drain();
        return clientsMoved(endpoints.grpc, elsewhere ? MOVE_POLLS : 0).compose(moved -> {
            List<Future<Void>> closed =
                    servers.stream().map(server -> server.shutdown(FINISH_TIME)).toList();
            endpoints.grpc.sendClientsAway();
            endpoints.http.releaseLongPolls();
            return Future.join(closed);
        });
    }

    private Future<?> clientsMoved(GrpcEndpoint grpc, int pollsLeft) {
        if (pollsLeft == 0 || !grpc.hasSessions()) return Future.succeededFuture();
        return vertx.timer(MOVE_POLL_MS).compose(due -> clientsMoved(grpc, pollsLeft - 1));
    }

    private Future<?> listen(String address, int port, Endpoints endpoints) {
        HttpServerOptions options = Http2.tune(
                HttpEndpoint.withLimits(new HttpServerOptions()),
                MAX_CALLS_PER_CONNECTION,
                HttpEndpoint.MAX_LINE_BYTES);
        boolean main = port == ports.mainPort();
        PortSecurity security = ports.security();
        HttpServer server = (main ? security.mainServer(vertx, options) : security.strictServer(vertx, options))
                .requestHandler(request -> {
                    if (admission.admits(request, main)) endpoints.handle(request);
                })
                .exceptionHandler(admission::failedToOpen)
                .connectionHandler(connection -> {
                    // A client that resets its connection or speaks another protocol is no news for the operator.
                    Http2.mergeFlushes(connection.exceptionHandler(ignored -> {}));
                    admission.count(connection);
                });
        servers.add(server);
        return server.listen(port, address).recover(failure -> {
            String role = main ? "the main port" : "the gRPC port, main + " + NacosPorts.GRPC_OFFSET;
            return Future.failedFuture(new IOException(
                    "cannot listen on %s port %d (%s): %s; free it, or change nacos.server.main.port or muster.bind"
                            .formatted(address, port, role, failure.getMessage())));
        });
    }
}
