package dev.muster.grpc;

import com.google.protobuf.ByteString;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.nio.ByteBuffer;

/** Hands bytes to Vert.x. */
public final class Buffers {
    private static final int COPY_BYTES = 16 * 1024;

    private Buffers() {}

    /** Large values are wrapped, so that a list that waits for a thousand slow subscribers is in memory once. */
    public static Buffer of(ByteString bytes) {
        return BufferInternal.buffer(
                bytes.size() <= COPY_BYTES
                        ? Unpooled.wrappedBuffer(bytes.toByteArray())
                        : Unpooled.wrappedBuffer(
                                bytes.asReadOnlyByteBufferList().toArray(ByteBuffer[]::new)));
    }
}
