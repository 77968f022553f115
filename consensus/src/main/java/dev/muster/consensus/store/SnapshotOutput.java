package dev.muster.consensus.store;

import dev.muster.consensus.proto.SnapshotHeader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * Writes a snapshot: numbered sections, each cut into chunks. A chunk's checksum covers the one before it, so a reader
 * can trust each chunk as it comes and notices any that is lost or moved.
 */
public final class SnapshotOutput {
    static final int CHUNK_BYTES = 64 << 10;
    static final int CHUNK_HEADER_BYTES = 12;
    static final int HEADER_SECTION = 0;
    static final int END = -1;

    private final OutputStream out;
    private final ByteBuffer chunk =
            ByteBuffer.allocate(CHUNK_HEADER_BYTES + CHUNK_BYTES).position(CHUNK_HEADER_BYTES);
    private int checksum;

    /** Writes one section. */
    public interface Section {
        void writeTo(OutputStream out) throws IOException;
    }

    SnapshotOutput(OutputStream out, SnapshotHeader header) throws IOException {
        this.out = out;
        out.write(Format.SNAPSHOT.put(ByteBuffer.allocate(Format.BYTES)).array());
        section(HEADER_SECTION, header::writeTo);
    }

    /** Section ids are above 0. Leaves {@code out} open. */
    public static void write(OutputStream out, SnapshotHeader header, Map<Integer, Section> sections)
            throws IOException {
        SnapshotOutput output = new SnapshotOutput(out, header);
        for (Map.Entry<Integer, Section> section : sections.entrySet()) {
            output.section(section.getKey(), section.getValue());
        }
        output.finish();
    }

    void finish() throws IOException {
        flushChunk(END);
    }

    void section(int id, Section section) throws IOException {
        section.writeTo(new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                if (!chunk.hasRemaining()) flushChunk(id);
                chunk.put((byte) b);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int done = 0; done < length; ) {
                    if (!chunk.hasRemaining()) flushChunk(id);
                    int part = Math.min(length - done, chunk.remaining());
                    chunk.put(bytes, offset + done, part);
                    done += part;
                }
            }
        });
        if (chunk.position() > CHUNK_HEADER_BYTES) flushChunk(id);
        flushChunk(id); // an empty chunk ends the section
    }

    private void flushChunk(int id) throws IOException {
        int bytes = chunk.position();
        chunk.putInt(4, id).putInt(8, bytes - CHUNK_HEADER_BYTES);
        checksum = Format.checksum(checksum, Frame.afterChecksum(chunk, bytes));
        out.write(chunk.putInt(0, checksum).array(), 0, bytes);
        chunk.position(CHUNK_HEADER_BYTES);
    }
}
