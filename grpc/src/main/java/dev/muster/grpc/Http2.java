package dev.muster.grpc;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;

/** Fits Vert.x's HTTP server for gRPC. */
public final class Http2 {
    private static final int WINDOW_BYTES = 1024 * 1024;
    private static final int ACCEPT_BACKLOG = 4096;

    private Http2() {}

    public static HttpServerOptions tune(HttpServerOptions options, int callsPerConnection, int headerBytes) {
        return options.setAcceptBacklog(ACCEPT_BACKLOG)
                .setHttp2ConnectionWindowSize(WINDOW_BYTES)
                .setInitialSettings(new Http2Settings()
                        .setMaxConcurrentStreams(callsPerConnection)
                        .setInitialWindowSize(WINDOW_BYTES)
                        .setMaxHeaderListSize(headerBytes));
    }

    public static boolean isGrpc(HttpServerRequest request) {
        if (request.version() != HttpVersion.HTTP_2) return false;
        String contentType = request.getHeader(HttpHeaders.CONTENT_TYPE);
        return contentType != null && contentType.startsWith("application/grpc");
    }

    /** For a connection whose silence is watched in another way. The server's timer listens to every write of a frame. */
    public static void dropIdleTimeout(HttpConnection connection) {
        ChannelPipeline pipeline = ((ConnectionBase) connection).channel().pipeline();
        if (pipeline.get(IdleStateHandler.class) != null) pipeline.remove(IdleStateHandler.class);
    }

    /** Vert.x gives each HTTP/2 frame that is written outside a read, such as the reply to a durable write, a system call. */
    public static void mergeFlushes(HttpConnection connection) {
        if (connection.protocolVersion() != HttpVersion.HTTP_2) return;
        ChannelPipeline pipeline = ((ConnectionBase) connection).channel().pipeline();
        var merger =
                new FlushConsolidationHandler(FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true);
        // Before encryption, so that the frames also share a TLS record.
        ChannelHandlerContext tls = pipeline.context(SslHandler.class);
        if (tls == null) pipeline.addFirst(merger);
        else pipeline.addAfter(tls.name(), null, merger);
    }
}
