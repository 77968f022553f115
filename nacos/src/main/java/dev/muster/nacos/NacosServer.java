package dev.muster.nacos;

import dev.muster.nacos.grpc.GrpcEndpoint;
import dev.muster.nacos.http.HttpEndpoint;
import dev.muster.nacos.http.UdpPushes;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.Intake;
import dev.muster.nacos.wire.ServiceLists;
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

    private final NacosPorts ports;
    private final Backend backend;
    private final Handler<HttpServerRequest> musterRoutes;
    private final int eventLoops;

    /** Deploying it fails with an {@link IOException}, written for the operator, if a port cannot be opened. */
    public NacosServer(NacosPorts ports, Backend backend, Handler<HttpServerRequest> musterRoutes, int eventLoops) {
        this.ports = ports;
        this.backend = backend;
        this.musterRoutes = musterRoutes;
        this.eventLoops = eventLoops;
    }

    @Override
    public Future<?> start() {
        ServiceLists lists = new ServiceLists(backend.naming());
        Intake intake = new Intake(Math.max(
                Intake.MAX_MESSAGE_BYTES + (1 << 20), Runtime.getRuntime().maxMemory() / 8));
        ConfigJson configJson = new ConfigJson();
        UdpPushes udp = new UdpPushes(backend.naming(), lists);
        Supplier<PortVerticle> loop = () -> new PortVerticle(
                ports,
                backend.members(),
                context -> new PortVerticle.Endpoints(
                        new GrpcEndpoint(context, backend, lists, configJson, intake),
                        new HttpEndpoint(context, ports.contextPath(), backend, lists, configJson, udp, intake),
                        musterRoutes));
        return vertx.deployVerticle(udp)
                .compose(deployed -> vertx.deployVerticle(loop, new DeploymentOptions().setInstances(eventLoops)));
    }
}
