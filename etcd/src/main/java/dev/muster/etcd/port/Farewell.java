package dev.muster.etcd.port;

import io.netty.buffer.Unpooled;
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
 * begin no more calls. Once a ping shows that it has heard, or it has been silent too long, it is told which call was the last
 * to be taken, so that it may repeat any later one. Vert.x alone closes at once, which fails the calls that are on their way.
 */
final class Farewell extends ChannelInboundHandlerAdapter {
    private static final long PING_SECONDS = 1;

    private final HttpConnection connection;
    private final ChannelHandlerContext http2;

    private Farewell(HttpConnection connection, ChannelHandlerContext http2) {
        this.connection = connection;
        this.http2 = http2;
    }

    /** Call it when the connection opens. */
    static void addTo(HttpConnection connection) {
        ChannelPipeline pipeline = ((ConnectionBase) connection).channel().pipeline();
        ChannelHandlerContext http2 = pipeline.context(Http2ConnectionHandler.class);
        if (http2 != null) pipeline.addBefore(http2.name(), null, new Farewell(connection, http2));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof ShutdownEvent)) {
            context.fireUserEventTriggered(event);
            return;
        }
        goAway(Integer.MAX_VALUE);
        connection
                .ping(Buffer.buffer(new byte[Long.BYTES]))
                .timeout(PING_SECONDS, TimeUnit.SECONDS)
                .onComplete(heard -> {
                    if (context.channel().isActive())
                        goAway(handler().connection().remote().lastStreamCreated());
                    context.fireUserEventTriggered(event);
                });
    }

    private void goAway(int lastStream) {
        var unused = handler()
                .goAway(http2, lastStream, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, http2.newPromise());
        http2.flush();
    }

    private Http2ConnectionHandler handler() {
        return (Http2ConnectionHandler) http2.handler();
    }
}
