package dev.muster.bench.zookeeper;

import dev.muster.bench.servers.Node;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.jspecify.annotations.Nullable;

/**
 * A session straight on a socket, since ZooKeeper's client would use as much CPU as the servers that it shares the machine
 * with. It never reconnects. Unless a method says otherwise, it runs on the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the connection, which ends every call.
final class Session extends ByteToMessageDecoder {
    private static final int TIMEOUT_MS = 40_000;
    private static final int PASSWORD_BYTES = 16;
    private static final int ZXID_BYTES = 8;
    private static final int EVENT_XID = -1;
    private static final int CONNECTION_LOSS = -4;

    private final Queue<Reply> waiting = new ArrayDeque<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private final Consumer<ByteBuf> events;
    private final Channel channel;
    private @Nullable ByteBuf unsent;
    private int lastXid;

    interface Reply {
        /** The body is valid only during the call. */
        void take(int error, ByteBuf body);
    }

    /** Not on the event loop. */
    Session(EventLoopGroup loop, int port, Consumer<ByteBuf> events) {
        this.events = events;
        channel = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(this)
                .connect(Node.HOST, port)
                .syncUninterruptibly()
                .channel();
        ByteBuf hello = Unpooled.buffer()
                .writeInt(0)
                .writeInt(0)
                .writeLong(0)
                .writeInt(TIMEOUT_MS)
                .writeLong(0);
        hello.writeInt(PASSWORD_BYTES).writeZero(PASSWORD_BYTES).writeBoolean(false);
        channel.writeAndFlush(hello.setInt(0, hello.readableBytes() - Integer.BYTES));
        loop.scheduleAtFixedRate(
                () -> call(Requests.bare(OpCode.ping), body -> true),
                TIMEOUT_MS / 3,
                TIMEOUT_MS / 3,
                TimeUnit.MILLISECONDS);
    }

    /** Any thread. Fails unless the reply is no error, and passes the check. */
    CompletableFuture<Boolean> call(byte[] request, Predicate<ByteBuf> check) {
        var done = new CompletableFuture<Boolean>();
        Reply reply = (error, body) -> {
            if (error == 0 && check.test(body)) done.complete(true);
            else done.completeExceptionally(new IOException(error == 0 ? "a wrong reply" : "error " + error));
        };
        opened.thenRunAsync(() -> send(request, reply), channel.eventLoop());
        return done;
    }

    /** All that is sent in one turn of the loop leaves in one write. */
    void send(byte[] request, Reply reply) {
        if (!channel.isActive()) {
            reply.take(CONNECTION_LOSS, Unpooled.EMPTY_BUFFER);
            return;
        }
        if (unsent == null) {
            ByteBuf batch = channel.alloc().ioBuffer();
            unsent = batch;
            channel.eventLoop().execute(() -> {
                unsent = null;
                channel.writeAndFlush(batch);
            });
        }
        unsent.writeInt(Integer.BYTES + request.length).writeInt(++lastXid).writeBytes(request);
        waiting.add(reply);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        while (in.isReadable(Integer.BYTES) && in.isReadable(Integer.BYTES + in.getInt(in.readerIndex()))) {
            ByteBuf frame = in.readSlice(in.readInt());
            if (opened.complete(true)) continue;
            int xid = frame.readInt();
            int error = frame.skipBytes(ZXID_BYTES).readInt();
            if (xid == EVENT_XID) {
                events.accept(frame);
            } else if (xid < 0 || xid == lastXid - waiting.size() + 1) {
                waiting.remove().take(error, frame);
            } else {
                throw new IllegalStateException("reply " + xid + " is out of order");
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) System.err.println("  " + cause);
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        opened.complete(false);
        while (!waiting.isEmpty()) waiting.remove().take(CONNECTION_LOSS, Unpooled.EMPTY_BUFFER);
    }
}
