package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.zookeeper.tree.Children;
import dev.muster.zookeeper.tree.Znode;
import dev.muster.zookeeper.wire.JuteOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Encodes lists of children for one event loop, and keeps the long ones for a moment: after a change, everybody who watches a
 * parent asks for the same list at once.
 */
final class Listings {
    private static final int FEWEST_NAMES = 32;
    private static final int USUAL_BYTES = 16;
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 256;

    private IdentityHashMap<Children, byte[]> encoded = new IdentityHashMap<>();
    private long bytes;

    /** Fails if no reply could hold the list. */
    void write(Children children, JuteOutput out) throws IOException {
        boolean isLong = children.count() >= FEWEST_NAMES;
        byte[] list = isLong ? encoded.get(children) : null;
        if (list == null) {
            list = encode(children.all());
            if (isLong && list.length <= MAX_BYTES) keep(children, list);
        }
        out.raw(list);
    }

    private static byte[] encode(List<Znode> nodes) throws IOException {
        ByteBuffer list =
                ByteBuffer.allocate(Integer.BYTES + nodes.size() * USUAL_BYTES).putInt(nodes.size());
        for (Znode node : nodes) {
            byte[] name = node.name().getBytes(UTF_8);
            int needed = list.position() + Integer.BYTES + name.length;
            if (needed > Outbox.MAX_REPLY_BYTES) throw new IOException("the list is too long");
            if (needed > list.capacity()) list = ByteBuffer.allocate(2 * needed).put(list.flip());
            list.putInt(name.length).put(name);
        }
        return Arrays.copyOf(list.array(), list.position());
    }

    private void keep(Children children, byte[] list) {
        if (bytes + list.length > MAX_BYTES) forget();
        encoded.put(children, list);
        bytes += list.length;
    }

    /** Must come often, since each list keeps a version of the tree alive. */
    void forget() {
        if (bytes == 0) return;
        encoded = new IdentityHashMap<>();
        bytes = 0;
    }
}
