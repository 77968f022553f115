package dev.muster.nacos;

import dev.muster.grpc.Intake;
import dev.muster.grpc.SilentSockets;
import dev.muster.nacos.grpc.GrpcEndpoint;
import dev.muster.nacos.http.HttpEndpoint;
import dev.muster.nacos.http.naming.UdpPushes;
import dev.muster.nacos.wire.Backend;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Supplier;

/** Opens the Nacos ports on every event loop. Undeploying it drains them. */
public final class NacosServer extends VerticleBase {
    /** Muster's own routes share the ports, under this path. */
    public static final String MUSTER_PATH = "/muster/api/";

    private static final int MIN_SILENT_SOCKETS = 100;

    private final NacosPorts ports;
    private final Backend backend;
    private final Handler<HttpServerRequest> musterRoutes;
    private final int eventLoops;

    private final UdpPushes udp;
    private final Intake intake = new Intake(
            Math.max(Intake.MAX_MESSAGE_BYTES + (1 << 20), Runtime.getRuntime().maxMemory() / 8));

    /** Deploying it fails with an {@link IOException}, written for the operator, if a port cannot be opened. */
    public NacosServer(NacosPorts ports, Backend backend, Handler<HttpServerRequest> musterRoutes, int eventLoops) {
        this.ports = ports;
        this.backend = backend;
        this.musterRoutes = musterRoutes;
        this.eventLoops = eventLoops;
        udp = new UdpPushes(backend.naming().naming(), backend.naming().lists());
    }

    /** The HTTP routes for one event loop, of these ports or of the console's. */
    public HttpEndpoint newHttpEndpoint(Context loop, String contextPath) {
        return new HttpEndpoint(loop, contextPath, backend, udp, intake);
    }

    @Override
    public Future<?> start() {
        var silent = new SilentSockets(
                Math.max(MIN_SILENT_SOCKETS, backend.calls().connections().limit()));
        Supplier<PortVerticle> loop = () -> new PortVerticle(
                ports,
                backend.calls().members(),
                new Admission(ports, backend.calls().connections(), intake, silent),
                context -> new PortVerticle.Endpoints(
                        new GrpcEndpoint(context, backend, intake),
                        newHttpEndpoint(context, ports.contextPath()),
                        musterRoutes));
        return vertx.deployVerticle(udp)
                .compose(deployed -> vertx.deployVerticle(loop, new DeploymentOptions().setInstances(eventLoops)))
                .onSuccess(open -> backend.calls().connections().serving(true));
    }
}
