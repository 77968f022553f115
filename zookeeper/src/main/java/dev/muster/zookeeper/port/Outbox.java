package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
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
    static final int MAX_REPLY_BYTES = 64 << 20;

    private static final int WRITE_BYTES = 64 << 10;
    /** After that much in large writes, the loop sees to its other sockets. */
    private static final int TURN_BYTES = 256 << 10;

    private static final long MAX_WAITING_BYTES = 64 << 20;

    private final ChannelHandlerContext channel;
    private final Budget large;
    private final Budget backlog;
    private final Deque<Body> waiting = new ArrayDeque<>(2);
    private @Nullable ByteBuf buffer;
    private long waitingBytes;
    private int turnBytes;
    /** What the first waiting frame came to when it last found no room, so that it is not encoded in vain again. */
    private int wantedBytes;

    private @Nullable String failure;
    private boolean closing;

    /**
     * @param large has the large replies until the socket has taken them; without room in it, one waits
     * @param backlog has all else that the socket has not taken; without room in it, the connection fails
     */
    Outbox(ChannelHandlerContext channel, Budget large, Budget backlog) {
        this.channel = channel;
        this.large = large;
        this.backlog = backlog;
    }

    /** The body writes a frame with its length, or the next part of one. */
    void send(Body frame) {
        if (failure != null || (waiting.isEmpty() && encode(frame)) || !hold(frame.weight())) return;
        waiting.add(frame);
        waitingBytes += frame.weight();
        if (waitingBytes > MAX_WAITING_BYTES) failure = "it does not read its events and replies";
    }

    void sendText(String text) {
        send(new Body.Raw(text.getBytes(UTF_8)));
    }

    private boolean hold(int bytes) {
        if (backlog.tryTake(bytes)) return true;
        failure = "it reads too slowly, and such clients have filled their share of memory";
        return false;
    }

    /** Returns false if the frame has to wait. */
    private boolean encode(Body frame) {
        if (failure != null
                || needsRest()
                || !channel.channel().isWritable()
                || (wantedBytes > 0 && !large.hasRoom(wantedBytes))) return false;
        wantedBytes = 0;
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
        if (into.writerIndex() - start > WRITE_BYTES) return writeLarge(into, start);
        if (into.writerIndex() >= WRITE_BYTES) flush();
        return true;
    }

    private boolean writeLarge(ByteBuf ending, int start) {
        int bytes = ending.capacity();
        if (!large.tryTake(bytes)) {
            wantedBytes = bytes;
            ending.writerIndex(start);
            flush();
            return false;
        }
        buffer = null;
        turnBytes += ending.readableBytes();
        channel.writeAndFlush(ending).addListener(sent -> large.give(bytes));
        return true;
    }

    /** Goes on with what has been waiting, as far as there is room. */
    void resume() {
        while (!waiting.isEmpty() && encode(waiting.element())) {
            int weight = waiting.remove().weight();
            waitingBytes -= weight;
            backlog.give(weight);
        }
    }

    void flush() {
        ByteBuf full = buffer;
        if (full == null) return;
        buffer = null;
        // What a large reply that was taken back has made it grow to must not stay with a slow client.
        if (full.capacity() > 4 * WRITE_BYTES) full.capacity(full.writerIndex());
        int bytes = full.capacity();
        ChannelFuture written = channel.writeAndFlush(full);
        if (!written.isDone() && hold(bytes)) written.addListener(sent -> backlog.give(bytes));
    }

    /** Whether it encodes nothing more before {@link #rested}. */
    boolean needsRest() {
        return turnBytes >= TURN_BYTES;
    }

    void rested() {
        turnBytes = 0;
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
        backlog.give(waitingBytes);
        waitingBytes = 0;
    }
}
