package dev.muster.zookeeper.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.jspecify.annotations.Nullable;

/** Writes Jute records straight into a buffer. */
@SuppressWarnings("NonApiType") // Jute's interface names TreeMap
public final class JuteOutput implements OutputArchive {
    private final ByteBuf buffer;

    public JuteOutput(ByteBuf buffer) {
        this.buffer = buffer;
    }

    public JuteOutput write(Record record) throws IOException {
        record.serialize(this, "");
        return this;
    }

    /** Writes the body behind its length. */
    public void frame(Body body) throws IOException {
        int start = beginFrame();
        body.writeTo(this);
        endFrame(start);
    }

    /** Leaves room for the length, and returns its place. */
    public int beginFrame() {
        return buffer.writeInt(0).writerIndex() - Integer.BYTES;
    }

    public void endFrame(int start) {
        endFrame(start, 0);
    }

    /** For a frame of which that many bytes are still to come. */
    public void endFrame(int start, int following) {
        buffer.setInt(start, buffer.writerIndex() - start - Integer.BYTES + following);
    }

    /** For what is encoded already. */
    public void raw(byte[] bytes) {
        buffer.writeBytes(bytes);
    }

    @Override
    public long getDataSize() {
        return buffer.readableBytes();
    }

    @Override
    public void writeByte(byte value, String tag) {
        buffer.writeByte(value);
    }

    @Override
    public void writeBool(boolean value, String tag) {
        buffer.writeBoolean(value);
    }

    @Override
    public void writeInt(int value, String tag) {
        buffer.writeInt(value);
    }

    @Override
    public void writeLong(long value, String tag) {
        buffer.writeLong(value);
    }

    @Override
    public void writeFloat(float value, String tag) {
        buffer.writeFloat(value);
    }

    @Override
    public void writeDouble(double value, String tag) {
        buffer.writeDouble(value);
    }

    @Override
    public void writeString(@Nullable String text, String tag) {
        writeBuffer(text == null ? null : text.getBytes(UTF_8), tag);
    }

    @Override
    public void writeBuffer(byte @Nullable [] bytes, String tag) {
        if (bytes == null) buffer.writeInt(-1);
        else buffer.writeInt(bytes.length).writeBytes(bytes);
    }

    @Override
    public void writeRecord(Record record, String tag) throws IOException {
        record.serialize(this, tag);
    }

    @Override
    public void startVector(@Nullable List<?> elements, String tag) {
        buffer.writeInt(elements == null ? -1 : elements.size());
    }

    @Override
    public void startMap(TreeMap<?, ?> entries, String tag) {
        buffer.writeInt(entries.size());
    }

    @Override
    public void startRecord(Record record, String tag) {}

    @Override
    public void endRecord(Record record, String tag) {}

    @Override
    public void endVector(@Nullable List<?> elements, String tag) {}

    @Override
    public void endMap(TreeMap<?, ?> entries, String tag) {}
}
