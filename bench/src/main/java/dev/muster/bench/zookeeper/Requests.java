package dev.muster.bench.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.measure.Values;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import org.apache.zookeeper.ZooDefs.OpCode;

/** Requests, encoded from their opcode on, so that sending one costs a copy. */
final class Requests {
    private static final int ANY_VERSION = -1;
    private static final int ALL_PERMISSIONS = 31;

    private Requests() {}

    static boolean holds(ByteBuf getDataReply, ByteBuf value) {
        return getDataReply.readInt() == Values.BYTES
                && ByteBufUtil.equals(getDataReply, getDataReply.readerIndex(), value, 0, Values.BYTES);
    }

    static byte[] bare(int op) {
        return bytes(Unpooled.buffer().writeInt(op));
    }

    /** For sync and getAllChildrenNumber. */
    static byte[] about(int op, String path) {
        return bytes(begin(op, path));
    }

    /** For getData and getChildren. */
    static byte[] read(int op, String path) {
        return bytes(begin(op, path).writeBoolean(false));
    }

    static byte[] persistentWatch(String path) {
        return bytes(begin(OpCode.addWatch, path).writeInt(0));
    }

    static byte[] setData(String path, byte[] value) {
        return bytes(put(begin(OpCode.setData, path), value).writeInt(ANY_VERSION));
    }

    static byte[] create(String path, byte[] value) {
        return bytes(openNode(begin(OpCode.create, path), value));
    }

    /** One multi that creates the children from {@code from} to before {@code to}, each named by its number. */
    static byte[] createChildren(String parent, int from, int to) {
        ByteBuf out = Unpooled.buffer().writeInt(OpCode.multi);
        for (int number = from; number < to; number++) {
            out.writeInt(OpCode.create).writeBoolean(false).writeInt(-1);
            openNode(put(out, parent + "/" + number), Values.of(number));
        }
        return bytes(out.writeInt(-1).writeBoolean(true).writeInt(-1));
    }

    private static ByteBuf openNode(ByteBuf out, byte[] value) {
        put(out, value).writeInt(1).writeInt(ALL_PERMISSIONS);
        return put(put(out, "world"), "anyone").writeInt(0);
    }

    private static ByteBuf begin(int op, String path) {
        return put(Unpooled.buffer().writeInt(op), path);
    }

    private static ByteBuf put(ByteBuf out, String text) {
        return put(out, text.getBytes(UTF_8));
    }

    private static ByteBuf put(ByteBuf out, byte[] bytes) {
        return out.writeInt(bytes.length).writeBytes(bytes);
    }

    private static byte[] bytes(ByteBuf buffer) {
        return ByteBufUtil.getBytes(buffer);
    }
}
