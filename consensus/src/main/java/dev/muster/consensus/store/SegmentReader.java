package dev.muster.consensus.store;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads ahead, since replay and catch-up go through the log in order. One thread at a time. */
final class SegmentReader {
    private final byte[] window = new byte[64 << 10];
    private @Nullable Segment windowSegment;
    private int windowStart;
    private int windowEnd;

    /** Valid until the next call. Bytes before {@code limit} must never change. */
    ByteBuffer bytes(Segment segment, int position, int length, int limit) throws IOException {
        if (length > window.length) {
            byte[] large = new byte[length];
            segment.read(large, length, position);
            return ByteBuffer.wrap(large);
        }
        if (segment != windowSegment || position < windowStart || position + length > windowEnd) {
            windowSegment = null;
            windowStart = position;
            windowEnd = position + Math.min(window.length, limit - position);
            segment.read(window, windowEnd - position, position);
            windowSegment = segment;
        }
        return ByteBuffer.wrap(window, position - windowStart, length).slice();
    }

    /** Null if no valid frame header is there. */
    @Nullable
    Frame frame(Segment segment, int position) throws IOException {
        if (segment.size - position < Frame.HEADER_BYTES) return null;
        return Frame.decode(bytes(segment, position, Frame.HEADER_BYTES, segment.size), segment.salt + position);
    }

    /** Null unless the entry of that index is there, whole, and ends by {@code limit}. */
    @Nullable
    Entry entry(Segment segment, int position, long index, int limit) throws IOException {
        int mostDataBytes = limit - position - Frame.ENTRY_HEADER_BYTES;
        if (mostDataBytes < 0) return null;
        int dataBytes =
                bytes(segment, position, Frame.ENTRY_HEADER_BYTES, limit).getInt(Integer.BYTES);
        if (dataBytes < 0 || dataBytes > mostDataBytes) return null;
        ByteBuffer in = bytes(segment, position, Frame.ENTRY_HEADER_BYTES + dataBytes, limit);
        if (in.getInt() != Format.checksum(segment.salt + index, in)) return null;
        in.position(2 * Integer.BYTES);
        return Entry.read(segment.path, index, in.getLong(), in.get(), ByteString.copyFrom(in));
    }
}
