package dev.muster.etcd.port;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListener;
import io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.netty.handler.codec.http2.Http2Headers;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/**
 * Drops each request's {@code :authority} before Vert.x sees it. etcd's Go clients put whatever they dialled there, such as
 * {@code http://host:2379}, and Vert.x resets a stream whose authority is no host and port.
 */
final class AnyAuthority extends Http2FrameListenerDecorator {
    private AnyAuthority(Http2FrameListener vertx) {
        super(vertx);
    }

    /** Call it when the connection opens. */
    static void allowOn(HttpConnection connection) {
        Http2ConnectionHandler http2 =
                ((ConnectionBase) connection).channel().pipeline().get(Http2ConnectionHandler.class);
        if (http2 != null)
            http2.decoder().frameListener(new AnyAuthority(http2.decoder().frameListener()));
    }

    /** Netty's decoder calls this form for all headers, with or without a priority. */
    @Override
    public void onHeadersRead(
            ChannelHandlerContext context,
            int stream,
            Http2Headers headers,
            int dependency,
            short weight,
            boolean exclusive,
            int padding,
            boolean last)
            throws Http2Exception {
        headers.remove(Http2Headers.PseudoHeaderName.AUTHORITY.value());
        super.onHeadersRead(context, stream, headers, dependency, weight, exclusive, padding, last);
    }
}
