package dev.muster.grpc;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the sockets that have neither sent the head of a request nor finished a handshake, in number and in time. The
 * oldest makes room, so they cannot keep out a client that speaks at once. Any thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Closing a channel has no outcome to act on.
public final class SilentSockets {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final int limit;
    private final Set<Channel> listeners = new HashSet<>();
    private final Map<Channel, Future<?>> deadlines = new LinkedHashMap<>();

    public SilentSockets(int limit) {
        this.limit = limit;
    }

    /** Vert.x shows neither a socket before it has spoken nor the listening one, so a port is watched from its first caller on. */
    public synchronized void spoke(Channel socket) {
        forget(socket);
        Channel listener = socket.parent();
        if (!listeners.add(listener)) return;
        listener.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) {
                watch((Channel) accepted);
                context.fireChannelRead(accepted);
            }
        });
    }

    /** A socket has no event loop yet when it is accepted. */
    private void watch(Channel socket) {
        socket.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelActive(ChannelHandlerContext context) {
                opened(socket);
                context.fireChannelActive();
                context.pipeline().remove(this);
            }
        });
    }

    private synchronized void opened(Channel socket) {
        deadlines.put(
                socket, socket.eventLoop().schedule(() -> drop(socket), PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
        socket.closeFuture().addListener(closed -> forget(socket));
        if (deadlines.size() > limit) drop(deadlines.keySet().iterator().next());
    }

    private synchronized void drop(Channel socket) {
        forget(socket);
        socket.close();
    }

    private synchronized void forget(Channel socket) {
        Future<?> deadline = deadlines.remove(socket);
        if (deadline != null) deadline.cancel(false);
    }
}
