package dev.muster.nacos;

import dev.muster.grpc.Http2;
import dev.muster.grpc.Intake;
import dev.muster.grpc.SilentSockets;
import dev.muster.nacos.grpc.Calls;
import dev.muster.nacos.http.core.CoreApi;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Refusal;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.NotSslRecordException;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns away the requests of connections that are over the node's limit or lack TLS, for one event loop. */
final class Admission {
    private static final Logger logger = LoggerFactory.getLogger(Admission.class);

    /** Long enough to send a request and read why it is refused. */
    private static final Duration EXCESS_LIFE = Duration.ofSeconds(2);

    private static final Duration WARNING_GAP = Duration.ofMinutes(1);
    private static final List<String> LOGINS = List.of("/v1/auth/login", "/v1/auth/users/login", "/v3/auth/user/login");

    private final NacosPorts ports;
    private final Connections connections;
    private final Intake intake;
    private final SilentSockets silent;
    private final Set<HttpConnection> excess = new HashSet<>();
    private long warnedNanos = System.nanoTime() - WARNING_GAP.toNanos();

    Admission(NacosPorts ports, Connections connections, Intake intake, SilentSockets silent) {
        this.silent = silent;
        this.ports = ports;
        this.connections = connections;
        this.intake = intake;
    }

    /** Call it once for each connection, before its first request. */
    @SuppressWarnings("FutureReturnValueIgnored") // Closing a channel has no outcome to act on.
    void count(HttpConnection connection) {
        Channel channel = ((ConnectionBase) connection).channel();
        silent.spoke(channel);
        if (connections.admit()) {
            channel.closeFuture().addListener(closed -> connections.closed());
            return;
        }
        warn("New connections are refused: " + full());
        excess.add(connection);
        channel.closeFuture().addListener(closed -> excess.remove(connection));
        channel.eventLoop().schedule(() -> close(channel), EXCESS_LIFE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** If not, the request has been answered. */
    boolean admits(HttpServerRequest request, boolean mainPort) {
        Refusal refusal = obstacle(request, mainPort);
        if (refusal == null) return true;
        if (Http2.isGrpc(request)) Calls.refuse(request, intake, refusal);
        else
            request.response()
                    .setStatusCode(refusal.fault().status())
                    .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain;charset=UTF-8")
                    .end(refusal.reason() + "\n");
        return false;
    }

    /** A connection ended before its first request. Only a failure of TLS is news. */
    void failedToOpen(Throwable cause) {
        if (!(cause instanceof SSLException)) return;
        connections.failedHandshakes().increment();
        // The message of the first kind would show what was sent.
        warn(
                cause instanceof NotSslRecordException
                        ? "A client spoke plain text to a TLS port; give it https:// and nacos.remote.client.rpc.tls.enable=true"
                        : "A client's TLS handshake failed: " + cause.getMessage());
    }

    void drain() {
        connections.serving(false);
    }

    /** Probes always pass: a full node is not a dead one, and an orchestrator has no certificate. */
    private @Nullable Refusal obstacle(HttpServerRequest request, boolean mainPort) {
        if (!excess.isEmpty() && excess.contains(request.connection()) && !CoreApi.isProbe(route(request)))
            return Fault.UNAVAILABLE.because(full());
        PortSecurity security = ports.security();
        if (!mainPort || security.tls() == null) return null;
        if (security.plainMainPort() && Http2.isGrpc(request))
            return Fault.DENIED.because("gRPC needs TLS, on port " + ports.grpcPort());
        if (!security.mutual() || hasCertificate(request)) return null;
        String route = route(request);
        return LOGINS.contains(route) || CoreApi.isProbe(route)
                ? null
                : Fault.DENIED.because("this request needs a client certificate"
                        + (security.plainMainPort() ? ", over HTTPS on port " + ports.grpcPort() : ""));
    }

    /** From the head of the pipeline, because HTTP/2 would wait for the streams that are open. */
    private static void close(Channel channel) {
        ChannelHandlerContext head = channel.pipeline().firstContext();
        if (head != null) {
            var unused = head.close();
        }
    }

    private static boolean hasCertificate(HttpServerRequest request) {
        try {
            return request.isSSL() && request.sslSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException none) {
            return false;
        }
    }

    /** Empty for a request that will not reach the HTTP routes. */
    private String route(HttpServerRequest request) {
        String path = String.valueOf(request.path());
        return path.startsWith(ports.contextPath()) && !Http2.isGrpc(request)
                ? path.substring(ports.contextPath().length())
                : "";
    }

    private String full() {
        return "the node has " + connections.limit() + " connections, which is the limit (muster.connections.max)";
    }

    private void warn(String message) {
        if (System.nanoTime() - warnedNanos < WARNING_GAP.toNanos()) return;
        warnedNanos = System.nanoTime();
        logger.warn("{}", message);
    }
}
