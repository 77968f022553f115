package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What a connection has to send, in order. Frames gather in one buffer for one write. While the client is behind they wait
 * unencoded, when they cost little: they only point into the tree, or to an event that all its watchers share.
 */
final class Outbox {
    private static final int WRITE_BYTES = 64 << 10;
    private static final int MAX_REPLY_BYTES = 64 << 20;
    private static final long MAX_WAITING_EVENT_BYTES = 32 << 20;

    private record Waiting(Body frame, int eventBytes) {}

    private final ChannelHandlerContext channel;
    private final Budget budget;
    private final Deque<Waiting> waiting = new ArrayDeque<>(2);
    private @Nullable ByteBuf buffer;
    private long waitingEventBytes;
    private @Nullable String failure;
    private boolean closing;

    /** Large replies count toward the budget until the socket has taken them. */
    Outbox(ChannelHandlerContext channel, Budget budget) {
        this.channel = channel;
        this.budget = budget;
    }

    void send(Body body) {
        add(out -> out.frame(body), 0);
    }

    /** The bytes are a whole frame. */
    void sendEvent(byte[] frame) {
        add(out -> out.raw(frame), frame.length);
    }

    void sendText(String text) {
        add(out -> out.raw(text.getBytes(UTF_8)), 0);
    }

    private void add(Body frame, int eventBytes) {
        if (failure != null || (waiting.isEmpty() && encode(frame))) return;
        waiting.add(new Waiting(frame, eventBytes));
        waitingEventBytes += eventBytes;
        if (waitingEventBytes > MAX_WAITING_EVENT_BYTES) failure = "it does not read its events";
    }

    /** Returns false if the frame has to wait. */
    private boolean encode(Body frame) {
        if (failure != null || !channel.channel().isWritable()) return false;
        if (buffer == null) buffer = channel.alloc().ioBuffer(512, MAX_REPLY_BYTES + WRITE_BYTES);
        ByteBuf into = buffer;
        int start = into.writerIndex();
        try {
            frame.writeTo(new JuteOutput(into));
        } catch (IOException | IndexOutOfBoundsException e) {
            into.writerIndex(start);
            failure = "it asked for a reply of more than " + MAX_REPLY_BYTES + " bytes";
            return false;
        }
        int size = into.writerIndex() - start;
        if (size > WRITE_BYTES) {
            if (!budget.tryTake(size)) {
                into.writerIndex(start);
                flush();
                return false;
            }
            buffer = null;
            channel.writeAndFlush(into).addListener(sent -> budget.give(size));
        } else if (into.writerIndex() >= WRITE_BYTES) {
            flush();
        }
        return true;
    }

    /** Goes on with what has been waiting, as far as there is room. */
    void resume() {
        while (!waiting.isEmpty() && encode(waiting.element().frame)) waitingEventBytes -= waiting.remove().eventBytes;
    }

    void flush() {
        ByteBuf full = buffer;
        if (full == null) return;
        buffer = null;
        // What a large reply that was taken back has made it grow to must not stay with a slow client.
        if (full.capacity() > 4 * WRITE_BYTES) full.capacity(full.writerIndex());
        var unused = channel.writeAndFlush(full, channel.voidPromise());
    }

    /** Whether frames are waiting, so that no more requests should be read. */
    boolean isClogged() {
        return !waiting.isEmpty();
    }

    /** Why the connection must close, or null. Nothing is sent after the frame that was lost. */
    @Nullable
    String failure() {
        return failure;
    }

    /** Does nothing while frames are waiting. */
    void closeWhenSent() {
        if (isClogged() || closing) return;
        closing = true;
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    void discard() {
        if (buffer != null) buffer.release();
        buffer = null;
        waiting.clear();
    }
}
