package dev.muster.consensus.store;

import dev.muster.consensus.proto.SnapshotHeader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads what {@link SnapshotOutput} wrote. No byte is handed on before its checksum has passed. */
public final class SnapshotInput implements Closeable {
    private static final int HEADER_BYTES = SnapshotOutput.CHUNK_HEADER_BYTES;

    private final InputStream in;
    private final Object name;
    private final ByteBuffer chunk = ByteBuffer.allocate(HEADER_BYTES + SnapshotOutput.CHUNK_BYTES);
    private final SnapshotHeader header;
    private int checksum;
    private int section;
    private long offset = Format.BYTES;

    /** Reads one section; what it leaves unread is skipped. */
    public interface SectionReader {
        void read(int id, InputStream section) throws IOException;
    }

    public static SnapshotInput open(Path file) throws IOException {
        InputStream in = Files.newInputStream(file);
        try {
            return new SnapshotInput(in, file);
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** Messages call the snapshot by {@code name}. */
    public SnapshotInput(InputStream in, Object name) throws IOException {
        this.in = in;
        this.name = name;
        Format.SNAPSHOT.check(ByteBuffer.wrap(in.readNBytes(Format.BYTES)), name);
        nextChunk();
        header = SnapshotHeader.parseFrom(new SectionStream().readAllBytes());
    }

    public SnapshotHeader header() {
        return header;
    }

    /** Returns only if the whole snapshot is sound. */
    public void readSections(SectionReader reader) throws IOException {
        for (nextChunk(); section != SnapshotOutput.END; nextChunk()) {
            InputStream stream = new SectionStream();
            reader.read(section, stream);
            stream.transferTo(OutputStream.nullOutputStream());
        }
    }

    private void nextChunk() throws IOException {
        chunk.clear();
        fill(0, HEADER_BYTES);
        int length = chunk.getInt(8);
        if (length < 0 || length > SnapshotOutput.CHUNK_BYTES) throw badChunk();
        fill(HEADER_BYTES, length);
        checksum = Format.checksum(checksum, Frame.afterChecksum(chunk, HEADER_BYTES + length));
        if (checksum != chunk.getInt(0)) throw badChunk();
        section = chunk.getInt(4);
        chunk.position(HEADER_BYTES).limit(HEADER_BYTES + length);
        offset += chunk.limit();
    }

    private void fill(int position, int length) throws IOException {
        if (in.readNBytes(chunk.array(), position, length) < length) {
            throw StorageException.damaged(name, "it is cut short after byte " + offset);
        }
    }

    private StorageException badChunk() {
        return StorageException.damaged(name, "the chunk at byte " + offset + " fails its checksum");
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private final class SectionStream extends InputStream {
        private boolean hasMore() throws IOException {
            if (!chunk.hasRemaining() && chunk.limit() > HEADER_BYTES) nextChunk();
            return chunk.hasRemaining();
        }

        @Override
        public int read() throws IOException {
            return hasMore() ? Byte.toUnsignedInt(chunk.get()) : -1;
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            if (length == 0) return 0;
            if (!hasMore()) return -1;
            int part = Math.min(length, chunk.remaining());
            chunk.get(into, from, part);
            return part;
        }
    }
}
