package dev.muster.etcd.rpc;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.grpc.Buffers;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The responses of a stream on their way out. Small ones share a write, and the bytes that have not left are counted. */
final class Outflow {
    private static final int WRITE_BYTES = 64 * 1024;
    private static final int BACKLOG_BYTES = 1024 * 1024;

    private final Wire wire;
    private final HttpServerResponse response;
    private final Runnable drained;
    private final List<ByteString> held = new ArrayList<>();
    /** Null unless a gap is open. */
    private @Nullable List<ByteString> behindGap;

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

    /** Keeps the place of frames that are still being made. Nothing later is sent unless they come. */
    void openGap() {
        flush();
        behindGap = new ArrayList<>();
    }

    /** Completes when those frames have left, or never will. */
    Future<?> fillGap(List<ByteString> frames) {
        List<ByteString> later = requireNonNull(behindGap);
        behindGap = null;
        List<Future<Void>> sent = frames.stream().map(this::write).toList();
        later.forEach(this::add);
        flush();
        return Future.join(sent);
    }

    void add(ByteString frame) {
        if (behindGap != null) {
            behindGap.add(frame);
            return;
        }
        if (frame.size() >= WRITE_BYTES || !wire.mergesFrames()) {
            flush();
            write(frame);
            return;
        }
        held.add(frame);
        heldBytes += frame.size();
        if (heldBytes >= WRITE_BYTES) flush();
    }

    void flush() {
        if (held.isEmpty()) return;
        ByteString frames = held.size() == 1 ? held.get(0) : joined();
        held.clear();
        heldBytes = 0;
        write(frames);
    }

    private ByteString joined() {
        ByteBuffer joined = ByteBuffer.allocate(heldBytes);
        for (ByteString frame : held) frame.copyTo(joined);
        return UnsafeByteOperations.unsafeWrap(joined.array());
    }

    private boolean isFull() {
        return behindGap != null
                || unsentBytes > BACKLOG_BYTES
                || (unsentBytes > WRITE_BYTES && !response.ended() && response.writeQueueFull());
    }

    private Future<Void> write(ByteString frames) {
        int bytes = frames.size();
        unsentBytes += bytes;
        return wire.send(Buffers.of(frames)).onComplete(sent -> {
            unsentBytes -= bytes;
            if (wasBacklogged && !isFull()) {
                wasBacklogged = false;
                drained.run();
            }
        });
    }
}
