package dev.muster.zookeeper.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.jute.Index;
import org.apache.jute.InputArchive;
import org.apache.jute.Record;
import org.jspecify.annotations.Nullable;

/**
 * Reads Jute records from one frame. Jute's own reader believes the lengths that it finds; this one checks each against what is
 * left of the frame before it allocates.
 */
public final class JuteInput implements InputArchive {
    private final ByteBuffer frame;

    public JuteInput(ByteBuffer frame) {
        this.frame = frame;
    }

    /** Fills the record and returns it. Its strings, buffers and lists may be null. */
    public <R extends Record> R read(R record) throws IOException {
        record.deserialize(this, "");
        return record;
    }

    /** For a field that must not be null. */
    public static <T> T given(@Nullable T field) throws Refusal {
        if (field == null) throw new Refusal(Code.MARSHALLING);
        return field;
    }

    public boolean hasMore() {
        return frame.hasRemaining();
    }

    private ByteBuffer with(long bytes) throws Refusal {
        if (bytes < 0 || bytes > frame.remaining()) throw new Refusal(Code.MARSHALLING);
        return frame;
    }

    @Override
    public byte readByte(String tag) throws IOException {
        return with(1).get();
    }

    @Override
    public boolean readBool(String tag) throws IOException {
        return readByte(tag) != 0;
    }

    @Override
    public int readInt(String tag) throws IOException {
        return with(Integer.BYTES).getInt();
    }

    @Override
    public long readLong(String tag) throws IOException {
        return with(Long.BYTES).getLong();
    }

    @Override
    public float readFloat(String tag) throws IOException {
        return Float.intBitsToFloat(readInt(tag));
    }

    @Override
    public double readDouble(String tag) throws IOException {
        return Double.longBitsToDouble(readLong(tag));
    }

    @Override
    public @Nullable String readString(String tag) throws IOException {
        byte[] bytes = readBuffer(tag);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    @Override
    public byte @Nullable [] readBuffer(String tag) throws IOException {
        int length = readInt(tag);
        if (length == -1) return null;
        ByteBuffer enough = with(length);
        byte[] bytes = new byte[length];
        enough.get(bytes);
        return bytes;
    }

    @Override
    public void readRecord(Record record, String tag) throws IOException {
        record.deserialize(this, tag);
    }

    @Override
    public @Nullable Index startVector(String tag) throws IOException {
        int count = readInt(tag);
        if (count == -1) return null;
        // No element of any record is smaller than an int.
        with((long) count * Integer.BYTES);
        return new Index() {
            private int left = count;

            @Override
            public boolean done() {
                return left == 0;
            }

            @Override
            public void incr() {
                left--;
            }
        };
    }

    @Override
    public @Nullable Index startMap(String tag) throws IOException {
        return startVector(tag);
    }

    @Override
    public void startRecord(String tag) {}

    @Override
    public void endRecord(String tag) {}

    @Override
    public void endVector(String tag) {}

    @Override
    public void endMap(String tag) {}
}
