package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts what a client sends into frames, and stops reading whenever there is no room for the next. */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger logger = LoggerFactory.getLogger(Connection.class);
    /** A larger frame is read only once its memory is set aside, and only from a client that is let in. */
    private static final int SMALL_BYTES = 16 << 10;
    /** What a request in progress takes besides its frame. */
    private static final int OVERHEAD_BYTES = 512;
    /** How long a connection may be without a session, and how long it may take to close. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(15);

    final InetSocketAddress client;
    final Outbox outbox;
    final Meter meter = new Meter();

    private final Loop loop;
    private final Shared shared;
    private final ChannelHandlerContext channel;
    private final @Nullable SSLSession tls;
    private final Runnable serveSoon = this::serveSoon;
    private ByteBuf input = Unpooled.EMPTY_BUFFER;
    private @Nullable Conversation conversation;
    /** Of the budget for requests, for the frame that is arriving. */
    private int reserved;

    private long deadlineNanos;
    private boolean dirty;
    private boolean stalled;
    private boolean resting;
    private boolean finishing;
    private boolean answeringWord;
    private boolean closed;

    Connection(Loop loop, ChannelHandlerContext channel, InetSocketAddress client, @Nullable SSLSession tls) {
        this.loop = loop;
        this.channel = channel;
        this.client = client;
        this.tls = tls;
        shared = loop.shared;
        outbox = new Outbox(channel, shared.largeReplies, shared.backlog);
        deadlineNanos = loop.nowNanos() + PATIENCE_NANOS;
    }

    @Nullable
    Conversation conversation() {
        return conversation;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        if (finishing || closed) {
            bytes.release();
            return;
        }
        input = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), input, bytes);
        // The sender of a word may close its own side before the loop gets to it.
        if (conversation == null && word() != null)
            channel.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        loop.run(serveSoon);
        // Nothing is taken from the input until the loop has finished its step.
        if (loop.isMidway()) channel.channel().config().setAutoRead(false);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (!context.channel().isWritable()) return;
        // Its pings are not read while it is behind, so taking replies is its sign of life.
        if (conversation != null) conversation.hear();
        serveSoon();
        loop.wake();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        closed = true;
        input.release();
        input = Unpooled.EMPTY_BUFFER;
        outbox.discard();
        shared.requests.give(reserved);
        shared.leave(client.getAddress());
        loop.connections().remove(this);
        if (conversation != null) conversation.ended();
        context.fireChannelInactive();
    }

    /** Has {@link #serve} called at the end of the loop's pass. */
    void serveSoon() {
        if (!dirty) loop.serveSoon(this);
        dirty = true;
    }

    /** Takes the frames that it can, and writes what has gathered. */
    void serve() {
        try {
            if (closed) return;
            outbox.resume();
            stalled = !takeFrames();
            if (closed) return;
            // The write may make room, and ask for another turn.
            dirty = false;
            outbox.flush();
            channel.channel().config().setAutoRead(!stalled);
            if (outbox.needsRest() && !resting) rest();
            if (input.isReadable() && !finishing) {
                input.discardSomeReadBytes();
            } else {
                input.release();
                input = Unpooled.EMPTY_BUFFER;
            }
            if (outbox.failure() != null) drop(outbox.failure());
            else if (finishing && !answeringWord && (conversation == null || conversation.inProgress() == 0))
                outbox.closeWhenSent();
        } catch (IOException malformed) {
            drop("it does not speak ZooKeeper's protocol");
        } catch (RuntimeException e) {
            logger.error("Cannot serve the ZooKeeper client {}", client, e);
            close();
        }
    }

    private void rest() {
        resting = true;
        loop.later(() -> {
            resting = false;
            outbox.rested();
            serveSoon();
        });
    }

    /** Returns false if it has to wait for room rather than for more bytes. */
    private boolean takeFrames() throws IOException {
        while (!finishing && !closed && input.readableBytes() >= Integer.BYTES) {
            Conversation session = conversation;
            int length = input.getInt(input.readerIndex());
            if (session == null && takeWord()) break;
            if (outbox.isClogged() || (session != null && !session.hasRoom())) return false;
            int limit = session == null || !session.isAdmitted() ? SMALL_BYTES : session.maxRequestBytes();
            if (length < 0 || length > limit) {
                drop(
                        session == null
                                ? "it does not speak ZooKeeper's protocol, or speaks TLS to the plain port"
                                : !session.isAdmitted()
                                        ? "it has not authenticated; see muster.zookeeper.auth"
                                        : "it sent a request of " + length
                                                + " bytes; see muster.zookeeper.max-request-bytes");
                break;
            }
            boolean whole = input.readableBytes() - Integer.BYTES >= length;
            boolean pipelined = session != null && session.inProgress() > 0;
            if (length > SMALL_BYTES && !reserve(length, pipelined)) return false;
            if (!whole) break;
            // A client with nothing in progress is never held up by the others.
            if (pipelined && !reserve(length, true)) return false;
            byte[] frame = new byte[length];
            input.skipBytes(Integer.BYTES).readBytes(frame);
            meter.received();
            loop.meter.received();
            if (session == null) {
                conversation = new Conversation(loop, this, new Greeting(frame, shared), tls);
                conversation.begin();
            } else {
                int held = reserved;
                reserved = 0;
                session.take(frame, held);
            }
        }
        return true;
    }

    /** Clients that pipeline take memory again the moment that it is free, so they must leave some for the others. */
    private boolean reserve(int length, boolean pipelined) {
        long spared = pipelined ? shared.requests.limit() / 4 : 0;
        if (reserved == 0 && shared.requests.tryTake(length + (long) OVERHEAD_BYTES, spared))
            reserved = length + OVERHEAD_BYTES;
        return reserved != 0;
    }

    /** A word comes in place of the first length. */
    private @Nullable String word() {
        if (input.readableBytes() < Integer.BYTES) return null;
        String word = input.toString(input.readerIndex(), Integer.BYTES, US_ASCII);
        return word.chars().allMatch(letter -> letter >= 'a' && letter <= 'z') ? word : null;
    }

    private boolean takeWord() {
        String word = word();
        if (word == null) return false;
        answeringWord = true;
        finish();
        var unused = loop.words()
                .answer(word)
                .thenAccept(text -> loop.execute(() -> {
                    answeringWord = false;
                    if (!closed) outbox.sendText(text);
                    serveSoon();
                }));
        return true;
    }

    void tick() {
        long now = loop.nowNanos();
        Conversation session = conversation;
        if (finishing || session == null || !session.isEstablished()) {
            if (now - deadlineNanos > 0) close();
        } else if (session.lease().isLost(now)) {
            drop("its session has not been renewed with the leader for too long");
        }
        // Memory that other connections have given back wakes nobody.
        if (stalled || outbox.isClogged()) serveSoon();
    }

    /** Takes no more requests, and closes when those in hand are answered. */
    void finish() {
        if (!finishing) deadlineNanos = loop.nowNanos() + PATIENCE_NANOS;
        finishing = true;
        serveSoon();
    }

    boolean isClosed() {
        return closed;
    }

    void drop(String reason) {
        if (!closed)
            shared.warn("The connection of the ZooKeeper client "
                    + client.getAddress().getHostAddress() + " is closed: " + reason);
        close();
    }

    /** At once, after what is encoded already. Everything is let go in a later task, so this is safe within any loop over it. */
    void close() {
        if (closed) return;
        closed = true;
        outbox.flush();
        var unused = channel.close();
    }
}
