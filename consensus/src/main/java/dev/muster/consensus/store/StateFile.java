package dev.muster.consensus.store;

import dev.muster.consensus.proto.NodeState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The node's identity, its vote and the commit watermark. The file is overwritten in place, so a full disk cannot stop
 * an election. Identity and vote are kept twice and written one copy after the other, so one copy is always whole.
 */
public final class StateFile implements Closeable {
    private static final int PAGE_BYTES = 4096;
    private static final int FIRST_COPY = PAGE_BYTES;
    private static final int SECOND_COPY = 2 * PAGE_BYTES;
    private static final int WATERMARK = 3 * PAGE_BYTES;
    private static final int FILE_BYTES = 4 * PAGE_BYTES;
    private static final int RECORD_HEADER_BYTES = 8;

    private final Disk disk;
    private final FileChannel channel;
    private final long watermarkAtOpen;
    private volatile NodeState state;
    private boolean secondCopyIsStale;

    static void create(Path file, NodeState state, Disk disk) throws IOException {
        ByteBuffer bytes = Format.STATE.put(ByteBuffer.allocate(FILE_BYTES));
        bytes.position(FIRST_COPY).put(encode(state.toByteArray()));
        bytes.position(SECOND_COPY).put(encode(state.toByteArray()));
        disk.replace(file, out -> out.write(bytes.array()));
    }

    StateFile(Path file, Disk disk) throws IOException {
        this.disk = disk;
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        Format.STATE.check(bytes, file);
        if (bytes.limit() != FILE_BYTES) throw StorageException.damaged(file, "it has " + bytes.limit() + " bytes");
        ByteBuffer first = decode(bytes, FIRST_COPY);
        ByteBuffer second = decode(bytes, SECOND_COPY);
        ByteBuffer newest = first != null ? first : second;
        if (newest == null) throw StorageException.damaged(file, "both copies of the vote fail their checksum");
        secondCopyIsStale = !newest.equals(second);
        state = NodeState.parseFrom(newest);
        ByteBuffer watermark = decode(bytes, WATERMARK);
        watermarkAtOpen = watermark == null || watermark.remaining() < Long.BYTES ? 0 : watermark.getLong();
        channel = FileChannel.open(file, StandardOpenOption.WRITE);
    }

    public NodeState get() {
        return state;
    }

    /** Blocks until the change is durable. */
    public synchronized void update(Consumer<NodeState.Builder> change) throws IOException {
        NodeState.Builder builder = state.toBuilder();
        change.accept(builder);
        NodeState next = builder.build();
        if (next.getSerializedSize() > PAGE_BYTES - RECORD_HEADER_BYTES) {
            throw new IOException(
                    "the founders' addresses do not fit in " + PAGE_BYTES + " bytes; found with fewer nodes");
        }
        if (secondCopyIsStale) writeCopy(state, SECOND_COPY);
        secondCopyIsStale = false;
        writeCopy(next, FIRST_COPY);
        secondCopyIsStale = true;
        writeCopy(next, SECOND_COPY);
        secondCopyIsStale = false;
        state = next;
    }

    private void writeCopy(NodeState value, int position) throws IOException {
        disk.write(channel, encode(value.toByteArray()), position);
        disk.sync(channel);
    }

    long watermarkAtOpen() {
        return watermarkAtOpen;
    }

    /** Not synced: it outlives the process, and an older value is still true after a power cut. */
    void writeWatermark(long index) throws IOException {
        disk.write(
                channel, encode(ByteBuffer.allocate(Long.BYTES).putLong(index).array()), WATERMARK);
    }

    void clearWatermark() throws IOException {
        writeWatermark(0);
        disk.sync(channel);
    }

    private static ByteBuffer encode(byte[] body) {
        return ByteBuffer.allocate(RECORD_HEADER_BYTES + body.length)
                .putInt(Format.checksum(body.length, ByteBuffer.wrap(body)))
                .putInt(body.length)
                .put(body)
                .flip();
    }

    private static @Nullable ByteBuffer decode(ByteBuffer file, int position) {
        int length = file.getInt(position + Integer.BYTES);
        if (length <= 0 || length > PAGE_BYTES - RECORD_HEADER_BYTES) return null;
        ByteBuffer body = file.slice(position + RECORD_HEADER_BYTES, length);
        return Format.checksum(length, body) == file.getInt(position) ? body : null;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            disk.sync(channel);
        }
    }
}
