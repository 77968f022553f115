package dev.muster.etcd.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.grpc.Buffers;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The responses of a stream on their way out. Small ones share a write, and the bytes that have not left are counted. */
final class Outflow {
    private static final int WRITE_BYTES = 64 * 1024;
    private static final int BACKLOG_BYTES = 1024 * 1024;

    private final Wire wire;
    private final HttpServerResponse response;
    private final Runnable drained;
    private final List<ByteString> held = new ArrayList<>();
    private int heldBytes;
    private long unsentBytes;
    private boolean wasBacklogged;

    /** {@code drained} runs when {@link #isBacklogged} has said yes and no longer would. */
    Outflow(Wire wire, HttpServerResponse response, Runnable drained) {
        this.wire = wire;
        this.response = response;
        this.drained = drained;
    }

    boolean isBacklogged() {
        boolean backlogged = isFull();
        wasBacklogged |= backlogged;
        return backlogged;
    }

    void add(ByteString frame) {
        if (frame.size() >= WRITE_BYTES || !wire.mergesFrames()) {
            flush();
            write(Buffers.of(frame));
            return;
        }
        held.add(frame);
        heldBytes += frame.size();
        if (heldBytes >= WRITE_BYTES) flush();
    }

    void flush() {
        if (held.isEmpty()) return;
        ByteBuffer joined = ByteBuffer.allocate(heldBytes);
        for (ByteString frame : held) frame.copyTo(joined);
        held.clear();
        heldBytes = 0;
        write(Buffers.of(UnsafeByteOperations.unsafeWrap(joined.array())));
    }

    private boolean isFull() {
        return unsentBytes > BACKLOG_BYTES
                || (unsentBytes > WRITE_BYTES && !response.ended() && response.writeQueueFull());
    }

    private void write(Buffer frames) {
        int bytes = frames.length();
        unsentBytes += bytes;
        wire.send(frames).onComplete(sent -> {
            unsentBytes -= bytes;
            if (wasBacklogged && !isFull()) {
                wasBacklogged = false;
                drained.run();
            }
        });
    }
}
