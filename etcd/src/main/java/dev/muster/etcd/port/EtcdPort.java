package dev.muster.etcd.port;

import static java.util.Objects.requireNonNull;

import dev.muster.access.login.PasswordChecks;
import dev.muster.cluster.tls.Tls;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.rpc.Headers;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Meter;
import dev.muster.etcd.rpc.Workers;
import dev.muster.etcd.service.Services;
import dev.muster.etcd.service.Snapshots;
import dev.muster.etcd.service.Tokens;
import dev.muster.etcd.store.Store;
import dev.muster.etcd.watch.Watchers;
import dev.muster.grpc.Http2;
import dev.muster.grpc.Intake;
import dev.muster.grpc.SilentSockets;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.impl.ConnectionBase;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Opens the etcd port on every event loop. Deploying it fails with an {@link IOException} for the operator; undeploying it drains. */
public final class EtcdPort extends VerticleBase {
    /** Kubernetes keeps a stream for each watch. */
    private static final int MAX_CALLS_PER_CONNECTION = 100_000;

    private static final int MAX_HEADER_BYTES = 16 * 1024;
    private static final int MAX_SILENT_SOCKETS = 4096;
    private static final Duration FINISH_TIME = Duration.ofSeconds(3);

    /** What the port shares with the rest of the node. Any thread. */
    public interface Host {
        /** Counts the connection if there is room for it. */
        boolean admit();

        void closed();

        Meter meter(String operation);
    }

    private final PortOptions options;
    private final Store store;
    private final Services services;
    private final Gate gate;
    private final Host host;
    private final int eventLoops;
    private final Headers headers;
    private final Workers workers;
    private final Intake intake;
    private final SilentSockets silent = new SilentSockets(MAX_SILENT_SOCKETS);
    private final LongAdder watcherCount = new LongAdder();

    /** {@code trusted}: whoever reaches the port can have all of the node's data anyway. */
    public EtcdPort(
            PortOptions options,
            Store store,
            Member self,
            PasswordChecks passwords,
            boolean trusted,
            Host host,
            int eventLoops) {
        this.options = options;
        this.store = store;
        this.host = host;
        this.eventLoops = eventLoops;
        Tokens tokens = new Tokens(options.tokenTtl(), System::currentTimeMillis);
        services =
                new Services(self, passwords, tokens, new Snapshots(), options.needsAuth(), options.progressInterval());
        gate = new Gate(options, tokens, trusted);
        headers = new Headers(store.log());
        long heap = Runtime.getRuntime().maxMemory();
        workers = new Workers(Math.max(2, eventLoops / 2), heap / 8);
        intake = new Intake(Endpoint.MAX_MESSAGE_BYTES, Math.max(2L * Endpoint.MAX_MESSAGE_BYTES, heap / 16));
    }

    /** Any thread. */
    public long watchers() {
        return watcherCount.sum();
    }

    @Override
    public Future<?> start() {
        return vertx.deployVerticle(Share::new, new DeploymentOptions().setInstances(eventLoops));
    }

    @Override
    public Future<?> stop() {
        workers.close();
        return Future.succeededFuture();
    }

    /** One event loop's share of the connections. */
    private final class Share extends VerticleBase {
        private final List<HttpServer> servers = new ArrayList<>();
        private @Nullable Endpoint started;

        @Override
        public Future<?> start() {
            Loop loop = new Loop(context, store, headers, workers);
            Watchers watchers = new Watchers(
                    store.machine(),
                    loop::later,
                    watcherCount,
                    Runtime.getRuntime().maxMemory() / 8 / eventLoops);
            store.machine().listen(watchers);
            Endpoint endpoint = new Endpoint(
                    loop,
                    gate,
                    intake,
                    new Probes(loop, gate, watcherCount::sum),
                    services.methods(loop, watchers),
                    host);
            started = endpoint;
            vertx.setPeriodic(Endpoint.CHECK_MS, timer -> endpoint.check());
            return Future.all(options.addresses().stream()
                    .map(address -> listen(address, endpoint))
                    .toList());
        }

        @Override
        public Future<?> stop() {
            List<Future<Void>> closed =
                    servers.stream().map(server -> server.shutdown(FINISH_TIME)).toList();
            requireNonNull(started).stop();
            return Future.join(closed);
        }

        private Future<?> listen(String address, Endpoint endpoint) {
            HttpServerOptions http = Http2.tune(new HttpServerOptions(), MAX_CALLS_PER_CONNECTION, MAX_HEADER_BYTES)
                    // A client ends each watch by resetting its stream, which Vert.x soon takes for an attack.
                    .setHttp2RstFloodMaxRstFramePerWindow(MAX_CALLS_PER_CONNECTION)
                    .setHandle100ContinueAutomatically(true)
                    .setTcpKeepAlive(true);
            Tls tls = options.tls();
            HttpServer server = tls == null
                    ? vertx.createHttpServer(http)
                    : tls.httpServer(vertx, http, options.needsCertificates() ? ClientAuth.REQUIRED : ClientAuth.NONE);
            servers.add(server);
            return server.requestHandler(endpoint::handle)
                    .exceptionHandler(unopened -> {})
                    .connectionHandler(this::accept)
                    .listen(options.port(), address)
                    .recover(failure -> Future.failedFuture(new IOException(
                            "cannot listen on %s port %d (the etcd port): %s; free it, or change muster.etcd.port or muster.etcd.bind"
                                    .formatted(address, options.port(), failure.getMessage()))));
        }

        private void accept(HttpConnection connection) {
            // A client that resets its connection or speaks another protocol is no news for the operator.
            Http2.mergeFlushes(connection.exceptionHandler(ignored -> {}));
            silent.spoke(((ConnectionBase) connection).channel());
            AnyAuthority.allowOn(connection);
            Farewell.addTo(connection);
            if (host.admit()) connection.closeHandler(closed -> host.closed());
            else connection.close();
        }
    }
}
