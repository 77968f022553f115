package dev.muster.nacos.grpc;

import dev.muster.fuzz.Exchange;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.GoAway;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpSettings;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;

/** A connection with a Netty pipeline, which the gRPC endpoint reaches into, and no socket. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // one thread
final class EmbeddedConnection extends ConnectionBase implements HttpConnection {
    private Handler<Void> onClose = closed -> {};

    EmbeddedConnection(Context loop) {
        super(
                (ContextInternal) loop,
                new EmbeddedChannel(new ChannelInboundHandlerAdapter())
                        .pipeline()
                        .firstContext());
        channel.attr(REMOTE_ADDRESS_OVERRIDE).set(Exchange.ADDRESS);
        channel.attr(LOCAL_ADDRESS_OVERRIDE).set(Exchange.ADDRESS);
    }

    @Override
    public EmbeddedConnection closeHandler(Handler<Void> handler) {
        onClose = handler;
        return this;
    }

    @Override
    public Future<Void> close() {
        onClose.handle(null);
        return Future.succeededFuture();
    }

    @Override
    public HttpVersion protocolVersion() {
        return HttpVersion.HTTP_2;
    }

    @Override
    public HttpConnection goAway(long code, int lastStream, Buffer data) {
        return this;
    }

    @Override
    public HttpConnection goAwayHandler(Handler<GoAway> handler) {
        return this;
    }

    @Override
    public HttpConnection shutdownHandler(Handler<Void> handler) {
        return this;
    }

    @Override
    public HttpConnection remoteSettingsHandler(Handler<HttpSettings> handler) {
        return this;
    }

    @Override
    public HttpConnection pingHandler(Handler<Buffer> handler) {
        return this;
    }

    @Override
    public EmbeddedConnection exceptionHandler(Handler<Throwable> handler) {
        return this;
    }

    @Override
    public Future<Void> shutdown(Duration timeout) {
        return close();
    }

    @Override
    public HttpSettings settings() {
        throw new UnsupportedOperationException();
    }

    @Override
    public HttpSettings remoteSettings() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<Void> updateSettings(HttpSettings settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<Buffer> ping(Buffer data) {
        throw new UnsupportedOperationException();
    }
}
