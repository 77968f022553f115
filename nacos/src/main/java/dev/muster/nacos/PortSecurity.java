package dev.muster.nacos;

import dev.muster.cluster.tls.Tls;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import org.jspecify.annotations.Nullable;

/**
 * Whether the client ports speak TLS. A port that does speaks nothing else.
 *
 * @param tls null if all are plain
 * @param mutual clients must show a certificate
 * @param plainMainPort the main port stays plain HTTP, as in Nacos, and takes no gRPC
 */
public record PortSecurity(@Nullable Tls tls, boolean mutual, boolean plainMainPort) {
    /** For any port but the main one. Under mutual TLS, a client with no certificate fails in the handshake. */
    public HttpServer strictServer(Vertx vertx, HttpServerOptions options) {
        return tls == null
                ? vertx.createHttpServer(options)
                : tls.httpServer(vertx, options, mutual ? ClientAuth.REQUIRED : ClientAuth.NONE);
    }

    /** The SDK logs in here and cannot show its certificate for that, so it is the {@link Admission} that insists on one. */
    HttpServer mainServer(Vertx vertx, HttpServerOptions options) {
        return tls == null || plainMainPort
                ? vertx.createHttpServer(options)
                : tls.httpServer(vertx, options, mutual ? ClientAuth.REQUEST : ClientAuth.NONE);
    }
}
