package dev.muster.etcd.port;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.net.impl.ShutdownEvent;
import java.util.concurrent.TimeUnit;

/**
 * Ends an HTTP/2 connection in two steps when the server shuts down, as RFC 9113 advises in section 6.8. The client is told to
 * begin no more calls, and the connection stays open until a ping shows that it has heard. Vert.x alone closes at once, which
 * fails the calls that are on their way.
 */
final class Farewell extends ChannelInboundHandlerAdapter {
    private static final long PING_SECONDS = 1;

    private final HttpConnection connection;

    private Farewell(HttpConnection connection) {
        this.connection = connection;
    }

    /** Call it when the connection opens. */
    static void addTo(HttpConnection connection) {
        ChannelPipeline pipeline = ((ConnectionBase) connection).channel().pipeline();
        ChannelHandlerContext http2 = pipeline.context(Http2ConnectionHandler.class);
        if (http2 != null) pipeline.addBefore(http2.name(), null, new Farewell(connection));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof ShutdownEvent)) {
            context.fireUserEventTriggered(event);
            return;
        }
        connection
                .goAway(Http2Error.NO_ERROR.code(), Integer.MAX_VALUE)
                .ping(Buffer.buffer(new byte[Long.BYTES]))
                .timeout(PING_SECONDS, TimeUnit.SECONDS)
                .onComplete(heard -> context.fireUserEventTriggered(event));
    }
}
