package dev.muster.bench.etcd;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.muster.bench.servers.Node;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.AsciiString;
import io.netty.util.collection.IntObjectHashMap;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * gRPC calls straight on Netty's HTTP/2 codec, since a client library would use as much CPU as the servers that it
 * shares the machine with. Everything but the constructor runs on the one event loop.
 */
final class Connection extends Http2FrameAdapter {
    private static final int WINDOW_BYTES = 1 << 24;
    private static final int PREFIX_BYTES = 5;
    private static final AsciiString STATUS = AsciiString.cached("grpc-status");

    private final IntObjectHashMap<Receiver> calls = new IntObjectHashMap<>();
    private final Http2ConnectionHandler codec;
    private final ChannelHandlerContext context;
    private boolean flushing;

    record Method<R>(Http2Headers headers, Parser<R> parser, boolean unary) {
        static <R> Method<R> of(String name, Parser<R> parser, boolean unary) {
            Http2Headers headers = new DefaultHttp2Headers()
                    .method(AsciiString.of("POST"))
                    .scheme(AsciiString.of("http"))
                    .authority(AsciiString.of(Node.HOST))
                    .path(AsciiString.of("/etcdserverpb." + name))
                    .add(AsciiString.of("content-type"), AsciiString.of("application/grpc"))
                    .add(AsciiString.of("te"), AsciiString.of("trailers"));
            return new Method<>(headers, parser, unary);
        }
    }

    Connection(EventLoopGroup loop, int port) {
        codec = new Http2ConnectionHandlerBuilder()
                .server(false)
                .validateHeaders(false)
                .gracefulShutdownTimeoutMillis(0)
                .initialSettings(Http2Settings.defaultSettings().initialWindowSize(WINDOW_BYTES))
                .frameListener(this)
                .build();
        context = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(codec)
                .connect(Node.HOST, port)
                .syncUninterruptibly()
                .channel()
                .pipeline()
                .context(codec);
        var unused = context.channel()
                .closeFuture()
                .addListener(closed -> List.copyOf(calls.keySet()).forEach(id -> end(id, "the connection closed")));
    }

    /** A unary call ends in exactly one of the two. A stream gives any number of replies, and fails when it ends. */
    <R> void call(Method<R> method, MessageLite request, Consumer<R> replies, Consumer<String> failure) {
        send(method, request, method.unary, new Call<>(method, replies, failure));
    }

    /** Only counts the bytes of the replies: holding tens of megabytes would leave the benchmark collecting garbage. */
    void weigh(Method<?> method, MessageLite request, CompletableFuture<Long> bytes) {
        send(method, request, true, new Receiver() {
            private long count;

            @Override
            public void take(ByteBuf data) {
                count += data.readableBytes();
            }

            @Override
            public void end(@Nullable String problem) {
                if (problem == null) bytes.complete(count);
                else bytes.completeExceptionally(new IOException(problem));
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the connection, which ends every call.
    private void send(Method<?> method, MessageLite request, boolean last, Receiver receiver) {
        if (!context.channel().isActive()) {
            receiver.end("the connection is closed");
            return;
        }
        byte[] message = request.toByteArray();
        ByteBuf frame = context.alloc().buffer(PREFIX_BYTES + message.length);
        frame.writeByte(0).writeInt(message.length).writeBytes(message);
        int id = codec.connection().local().incrementAndGetNextStreamId();
        calls.put(id, receiver);
        codec.encoder().writeHeaders(context, id, method.headers, 0, false, context.newPromise());
        codec.encoder().writeData(context, id, frame, 0, last, context.newPromise());
        if (flushing) return;
        flushing = true;
        context.executor().execute(() -> {
            flushing = false;
            codec.flush(context);
        });
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext ctx, Http2Settings settings) throws Http2Exception {
        var flow = codec.decoder().flowController();
        var whole = codec.connection().connectionStream();
        if (flow.initialWindowSize(whole) == Http2CodecUtil.DEFAULT_WINDOW_SIZE)
            flow.incrementWindowSize(whole, WINDOW_BYTES);
    }

    @Override
    public int onDataRead(ChannelHandlerContext ctx, int id, ByteBuf data, int padding, boolean last) {
        int bytes = data.readableBytes() + padding;
        Receiver call = calls.get(id);
        if (call != null) call.take(data);
        return bytes;
    }

    @Override
    public void onHeadersRead(ChannelHandlerContext ctx, int id, Http2Headers headers, int padding, boolean last) {
        if (last) end(id, AsciiString.contentEquals(headers.get(STATUS), "0") ? null : headers.toString());
    }

    @Override
    public void onHeadersRead(
            ChannelHandlerContext ctx,
            int id,
            Http2Headers headers,
            int dependency,
            short weight,
            boolean exclusive,
            int padding,
            boolean last) {
        onHeadersRead(ctx, id, headers, padding, last);
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext ctx, int id, long code) {
        end(id, "the stream was reset with code " + code);
    }

    private void end(int id, @Nullable String problem) {
        Receiver call = calls.remove(id);
        if (call != null) call.end(problem);
    }

    private interface Receiver {
        void take(ByteBuf data);

        void end(@Nullable String problem);
    }

    private static final class Call<R> implements Receiver {
        private final Method<R> method;
        private final Consumer<R> replies;
        private final Consumer<String> failure;
        private final ByteBuf arrived = Unpooled.buffer(0);
        private @Nullable R reply;

        Call(Method<R> method, Consumer<R> replies, Consumer<String> failure) {
            this.method = method;
            this.replies = replies;
            this.failure = failure;
        }

        @Override
        public void take(ByteBuf data) {
            arrived.writeBytes(data);
            while (arrived.readableBytes() >= PREFIX_BYTES) {
                int length = arrived.getInt(arrived.readerIndex() + 1);
                if (arrived.readableBytes() < PREFIX_BYTES + length) return;
                R message;
                try {
                    message = method.parser.parseFrom(
                            arrived.array(), arrived.arrayOffset() + arrived.readerIndex() + PREFIX_BYTES, length);
                } catch (InvalidProtocolBufferException e) {
                    throw new IllegalStateException(e);
                }
                arrived.skipBytes(PREFIX_BYTES + length).discardReadBytes();
                if (method.unary) reply = message;
                else replies.accept(message);
            }
        }

        @Override
        public void end(@Nullable String problem) {
            if (problem == null && reply != null) replies.accept(reply);
            else failure.accept(problem == null ? "the call ended with no reply" : problem);
        }
    }
}
