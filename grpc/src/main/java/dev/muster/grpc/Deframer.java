package dev.muster.grpc;

import com.google.protobuf.ByteString;
import io.vertx.core.buffer.Buffer;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Cuts the bytes of a gRPC stream into its length-prefixed messages. */
public final class Deframer {
    private final Intake intake;
    private final Intake.Pending message;
    private final byte[] header = new byte[Call.FRAME_HEADER_BYTES];
    private int headerBytes;

    public Deframer(Intake intake) {
        this.intake = intake;
        this.message = intake.open();
    }

    /** Throws a {@link StatusException} for a frame that is compressed, malformed or too large, as soon as its header shows it. */
    public void feed(Buffer chunk, Consumer<ByteString> messages) {
        int at = 0;
        while (at < chunk.length()) {
            while (headerBytes < header.length && at < chunk.length()) header[headerBytes++] = chunk.getByte(at++);
            if (headerBytes < header.length) return;
            if (header[0] == 1) throw Status.UNIMPLEMENTED.because("compressed gRPC messages are not supported");
            if (header[0] != 0) throw Status.INTERNAL.because("a gRPC frame starts with an unknown flag");
            long length = Integer.toUnsignedLong(ByteBuffer.wrap(header).getInt(1));
            intake.checkSize(length);
            int end = (int) Math.min(chunk.length(), at + length - message.size());
            message.add(chunk.getBytes(at, end), message.size() + end - at == length);
            at = end;
            if (message.size() == length) {
                headerBytes = 0;
                messages.accept(message.take());
            }
        }
    }

    /** Gives up what has been read of the next message, and says whether there was any. */
    public boolean discard() {
        message.take();
        return headerBytes > 0;
    }
}
