package dev.muster.consensus.store;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The header of what one sync wrote. A frame is written only after the one before it is durable, so only the last
 * frame can be torn, and a valid header proves that every earlier frame was once whole.
 *
 * @param number counts frames across segments, so that a lost one shows
 * @param firstIndex the index of its first entry; entries of earlier frames from that index on are void
 * @param commitIndex the commit watermark when it was written
 * @param restart whether all earlier entries are void, as when a snapshot replaces them
 */
record Frame(long number, long firstIndex, long commitIndex, int entries, int bodyBytes, boolean restart) {
    static final int HEADER_BYTES = 40;
    static final int ALIGNMENT = 8;
    static final int ENTRY_HEADER_BYTES = 17;

    int totalBytes() {
        return HEADER_BYTES + (bodyBytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    static int storedBytes(Entry entry) {
        return ENTRY_HEADER_BYTES + entry.data().size();
    }

    ByteBuffer encode(long seed) {
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES)
                .putInt(0)
                .putInt(bodyBytes)
                .putLong(number)
                .putLong(firstIndex)
                .putLong(commitIndex)
                .putInt(entries)
                .putInt(restart ? 1 : 0);
        return out.putInt(0, Format.checksum(seed, afterChecksum(out, HEADER_BYTES)))
                .flip();
    }

    static @Nullable Frame decode(ByteBuffer in, long seed) {
        if (in.getLong(8) <= 0 || in.getInt(0) != Format.checksum(seed, afterChecksum(in, HEADER_BYTES))) return null;
        return new Frame(
                in.getLong(8), in.getLong(16), in.getLong(24), in.getInt(32), in.getInt(4), in.getInt(36) == 1);
    }

    static ByteBuffer entryHeader(Entry entry, long seed) {
        ByteBuffer out = ByteBuffer.allocate(ENTRY_HEADER_BYTES)
                .putInt(0)
                .putInt(entry.data().size())
                .putLong(entry.term())
                .put(entry.kind().code);
        int checksum = Format.checksum(
                seed, afterChecksum(out, ENTRY_HEADER_BYTES), entry.data().asReadOnlyByteBuffer());
        return out.putInt(0, checksum).flip();
    }

    static ByteBuffer afterChecksum(ByteBuffer record, int recordBytes) {
        return record.slice(Integer.BYTES, recordBytes - Integer.BYTES);
    }
}
