package dev.muster.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/**
 * The unit on an authenticated connection: payload length (4 bytes), type (1), channel (1), call id (8), payload.
 *
 * @param callId pairs a reply with its request, and is zero otherwise
 */
record Frame(byte type, int channel, long callId, ByteString payload) {
    static final byte HELLO = 1;
    static final byte HEARTBEAT = 2;
    static final byte MESSAGE = 3;
    static final byte REQUEST = 4;
    static final byte REPLY = 5;
    static final byte FAILURE = 6;

    static final int HEADER_BYTES = 14;

    Frame {
        checkChannel(channel);
        checkLength(payload.size());
    }

    static void checkChannel(int channel) {
        if (channel < 0 || channel > 255) {
            throw new IllegalArgumentException("channel " + channel + " is not between 0 and 255");
        }
    }

    private static int checkLength(int bytes) {
        if (bytes < 0 || bytes > PeerTransport.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("a message of %d bytes is over the limit of %d between nodes"
                    .formatted(Integer.toUnsignedLong(bytes), PeerTransport.MAX_MESSAGE_BYTES));
        }
        return bytes;
    }

    static boolean isComplete(ByteBuf in) {
        return in.readableBytes() >= HEADER_BYTES
                && in.readableBytes() - HEADER_BYTES >= checkLength(in.getInt(in.readerIndex()));
    }

    static Frame read(ByteBuf in) {
        byte[] payload = new byte[in.readInt()];
        byte type = in.readByte();
        int channel = in.readUnsignedByte();
        long callId = in.readLong();
        in.readBytes(payload);
        return new Frame(type, channel, callId, UnsafeByteOperations.unsafeWrap(payload));
    }

    int size() {
        return HEADER_BYTES + payload.size();
    }

    /** The buffer must have room for {@link #size} bytes. */
    void write(ByteBuf out) {
        out.writeInt(payload.size()).writeByte(type).writeByte(channel).writeLong(callId);
        ByteBuffer room = out.internalNioBuffer(out.writerIndex(), payload.size());
        payload.copyTo(room);
        out.writerIndex(out.writerIndex() + payload.size());
    }
}
