package dev.muster.naming.stored;

import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Endpoint;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Performs single health checks. Use it on one Vert.x context. */
final class Prober {
    private static final int CONNECT_TIMEOUT_MS = 500;
    private static final int HTTP_TIMEOUT_MS = 3000;

    private final Vertx vertx;
    private final NetClient tcp;
    private final HttpClientAgent http;

    Prober(Vertx vertx) {
        this.vertx = vertx;
        this.tcp = vertx.createNetClient(new NetClientOptions().setConnectTimeout(CONNECT_TIMEOUT_MS));
        this.http = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(CONNECT_TIMEOUT_MS).setKeepAlive(false));
    }

    /** Always succeeds, with whether the instance passed. */
    Future<Boolean> probe(Endpoint endpoint, ClusterSettings settings) {
        int port = settings.useInstancePort() ? endpoint.port() : settings.checkPort();
        return resolve(endpoint.ip())
                .compose(address -> {
                    if (!ProbePolicy.allows(address)) return Future.succeededFuture(false);
                    // Dial the address that was judged: resolving the name again could give another.
                    SocketAddress target = SocketAddress.inetSocketAddress(new InetSocketAddress(address, port));
                    return settings.check() == ClusterSettings.Check.HTTP
                            ? get(target, endpoint.ip(), settings)
                            : tcp.connect(target)
                                    .compose(socket -> socket.close())
                                    .map(true);
                })
                .otherwise(false);
    }

    private Future<InetAddress> resolve(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null
                ? Future.succeededFuture(literal)
                : vertx.executeBlocking(() -> InetAddress.getByName(host), false);
    }

    private Future<Boolean> get(SocketAddress target, String host, ClusterSettings settings) {
        RequestOptions options = new RequestOptions()
                .setHost(host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
                .setPort(target.port())
                .setURI(settings.httpPath().startsWith("/") ? settings.httpPath() : "/" + settings.httpPath())
                .setFollowRedirects(false);
        settings.httpHeaders().toMap().forEach(options::putHeader);
        return http.connect(new HttpConnectOptions()
                        .setServer(target)
                        .setHost(target.hostAddress())
                        .setPort(target.port()))
                .compose(connection -> connection
                        .request(options)
                        .compose(request -> request.send())
                        // The body is never read, so closing in the middle of it is no failure.
                        .map(response ->
                                response.exceptionHandler(ignored -> {}).statusCode() == settings.httpStatus())
                        .timeout(HTTP_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                        .onComplete(done -> connection.close()));
    }
}
