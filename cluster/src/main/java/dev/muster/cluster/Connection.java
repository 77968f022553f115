package dev.muster.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.wire.Hello;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One socket between two nodes: authentication, frames, heartbeats and calls. It lives on the
 * socket's event loop, and only {@link #send} and {@link #request} are for other threads.
 *
 * <p>Time is counted in ticks that this process lived through, so its own pause is never taken for the other's silence.
 * The dialler sends heartbeats, and the answerer only acknowledges what it reads, so hearing it proves both directions.
 */
final class Connection extends ByteToMessageDecoder {
    static final int PROTOCOL = 1;
    static final int OLDEST_PROTOCOL = 1;

    static final long TICK_MS = 100;
    static final int HEARTBEAT_TICKS = 3;
    private static final long ACKNOWLEDGE_NANOS = TimeUnit.MILLISECONDS.toNanos((HEARTBEAT_TICKS + 1) * TICK_MS);
    private static final int SILENCE_TICKS = 30;
    private static final int HANDSHAKE_TICKS = 50;

    /** Told of a connection's life, on its loop. A {@link DialException} thrown here closes it for that reason. */
    interface Owner {
        void authenticated(Connection connection);

        void hello(Connection connection, Hello hello);

        /** A message or a request. */
        void received(Connection connection, Frame frame);

        void closed(Connection connection, DialException why);
    }

    private final Channel channel;
    private final boolean dialler;
    private final Owner owner;
    private final LongSupplier wallClockMs;
    private final Authentication authentication;
    private final Outbox outbox;
    private final Calls calls;
    private final SkewMeter skew;
    private @Nullable Future<?> ticker;
    private boolean authenticated;
    private boolean introduced;
    private long heartbeatNanos = System.nanoTime();
    private long ticks;
    private int silentTicks;
    private volatile boolean closed;

    Connection(NetSocket socket, boolean dialler, PeerSecret secret, LongSupplier wallClockMs, Owner owner) {
        this.channel = ((NetSocketInternal) socket).channelHandlerContext().channel();
        this.dialler = dialler;
        this.owner = owner;
        this.wallClockMs = wallClockMs;
        this.authentication = new Authentication(secret, dialler, bytes -> {
            var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(bytes));
        });
        this.outbox = new Outbox(channel);
        this.calls = new Calls(outbox);
        this.skew = new SkewMeter(wallClockMs);
    }

    /** Call in the turn of the loop that delivered the socket, before it can have read anything. */
    void start() {
        // Ahead of Vert.x's handler, which would copy every read to the heap.
        ChannelHandlerContext tls = channel.pipeline().context(SslHandler.class);
        if (tls == null) {
            channel.pipeline().addFirst(this);
        } else {
            channel.pipeline().addAfter(tls.name(), null, this);
        }
        ticker = channel.eventLoop().scheduleWithFixedDelay(this::tick, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
        authentication.start();
    }

    void sendHello(Hello.Builder hello) {
        hello.setProtocol(PROTOCOL).setOldestProtocol(OLDEST_PROTOCOL).setWallClockMs(wallClockMs.getAsLong());
        sendUrgent(new Frame(Frame.HELLO, 0, 0, hello.build().toByteString()));
    }

    static void checkProtocol(Hello hello) {
        if (hello.getProtocol() < OLDEST_PROTOCOL || hello.getOldestProtocol() > PROTOCOL) {
            throw new DialException(
                    State.INCOMPATIBLE,
                    "Muster %s there speaks peer protocols %d to %d, and this version %d to %d"
                            .formatted(
                                    hello.getSoftwareVersion(),
                                    hello.getOldestProtocol(),
                                    hello.getProtocol(),
                                    OLDEST_PROTOCOL,
                                    PROTOCOL));
        }
    }

    SendResult send(Frame frame) {
        if (closed) {
            return SendResult.UNREACHABLE;
        }
        return outbox.offer(frame) ? SendResult.QUEUED : SendResult.FULL;
    }

    /** Any thread. Ends the connection rather than lose the frame. */
    void sendUrgent(Frame frame) {
        if (!closed && !outbox.offerUrgent(frame)) {
            channel.eventLoop()
                    .execute(() -> close(new DialException(State.TIMED_OUT, "the node has stopped reading")));
        }
    }

    CompletableFuture<ByteString> request(int channel, ByteString payload, Duration timeout) {
        return calls.start(channel, payload, timeout);
    }

    Channel channel() {
        return channel;
    }

    long clockSkewMs() {
        return skew.skewMs();
    }

    int silentTicks() {
        return silentTicks;
    }

    /** What was queued is still handed to the socket, as far as it takes it at once. */
    void close(DialException why) {
        if (closed) {
            return;
        }
        closed = true;
        if (ticker != null) {
            ticker.cancel(false);
        }
        outbox.flush();
        // From the head of the pipeline, because Vert.x's handler would wait for writes that a lost peer never takes.
        ChannelHandlerContext context = channel.pipeline().context(this);
        if (context != null) {
            var unused = context.close();
        }
        owner.closed(this, why);
        calls.close(why.detail());
    }

    private void tick() {
        ticks++;
        if (!introduced) {
            if (ticks > HANDSHAKE_TICKS) {
                close(new DialException(
                        State.TIMED_OUT,
                        "the peer port accepts connections but does not answer: the node is frozen, or is not Muster"));
            }
        } else if (++silentTicks > SILENCE_TICKS) {
            close(new DialException(
                    State.TIMED_OUT, "nothing was heard from the node for " + SILENCE_TICKS * TICK_MS / 1000 + " s"));
        } else {
            if (ticks % HEARTBEAT_TICKS == 0 && dialler) {
                sendHeartbeat();
            }
            calls.expire();
        }
    }

    private void sendHeartbeat() {
        heartbeatNanos = System.nanoTime();
        sendUrgent(new Frame(Frame.HEARTBEAT, 0, 0, skew.heartbeat()));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        silentTicks = 0;
        if (!dialler && introduced && System.nanoTime() - heartbeatNanos > ACKNOWLEDGE_NANOS) {
            // The dialler's heartbeat may be queued far behind what is arriving now.
            sendHeartbeat();
        }
        try {
            if (!closed && !authenticated && authentication.advance(in)) {
                authenticated = true;
                owner.authenticated(this);
            }
            while (!closed && authenticated && Frame.isComplete(in)) {
                dispatch(Frame.read(in));
            }
        } catch (DialException e) {
            close(e);
        } catch (InvalidProtocolBufferException | RuntimeException e) {
            close(new DialException(State.INCOMPATIBLE, "the node broke the peer protocol: " + e));
        }
        if (closed) {
            in.skipBytes(in.readableBytes());
        }
    }

    private void dispatch(Frame frame) throws InvalidProtocolBufferException {
        if (!introduced && frame.type() != Frame.HELLO) {
            throw new IllegalStateException("frame type " + frame.type() + " came before the hello");
        }
        switch (frame.type()) {
            case Frame.HELLO -> {
                Hello hello = Hello.parseFrom(frame.payload());
                if (!introduced) {
                    skew.onHello(hello.getWallClockMs());
                }
                introduced = true;
                owner.hello(this, hello);
            }
            case Frame.HEARTBEAT -> {
                skew.onHeartbeat(frame.payload());
                if (!dialler) {
                    // At once, so that after a pause the answer arrives before a replacement connection can open.
                    sendHeartbeat();
                }
            }
            case Frame.MESSAGE, Frame.REQUEST -> owner.received(this, frame);
            case Frame.REPLY -> calls.complete(frame.callId(), frame.payload());
            case Frame.FAILURE ->
                calls.fail(
                        frame.callId(),
                        PeerException.Kind.FAILED,
                        frame.payload().toStringUtf8());
            default -> throw new IllegalStateException("unknown frame type " + frame.type());
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        close(new DialException(
                State.DISCONNECTED,
                "the node closed the connection" + (authenticated ? "" : " at once; " + DialException.TLS_HINT)));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        close(DialException.broken(cause));
    }
}
