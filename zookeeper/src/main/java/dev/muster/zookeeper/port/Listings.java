package dev.muster.zookeeper.port;

import dev.muster.zookeeper.tree.Children;
import dev.muster.zookeeper.tree.Znode;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Encodes lists of children for one event loop, and keeps the long ones for a moment: after a change, everybody who watches a
 * parent asks for the same list at once.
 */
final class Listings {
    private static final int FEWEST_NAMES = 32;

    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 256;

    private Map<Children.Run, byte[]> encoded = new HashMap<>();
    private long bytes;

    /** No name is looked at before its part is encoded. */
    Parts of(Children children) {
        long length = Integer.BYTES * (1L + children.count()) + children.nameBytes();
        if (length > Outbox.MAX_REPLY_BYTES) return new Parts(List.of(), length);
        List<Body> parts = new ArrayList<>(2);
        parts.add(out -> out.writeInt(children.count(), "count"));
        if (children.count() < FEWEST_NAMES) {
            parts.add(out -> write(children.all(), out));
            return new Parts(parts, length);
        }
        List<Children.Run> runs = children.runs();
        int inPart = (int) Math.min(runs.size(), 1 + (long) runs.size() * Parts.PART_BYTES / length);
        for (int from = 0; from < runs.size(); from += inPart) {
            List<Children.Run> part = runs.subList(from, Math.min(runs.size(), from + inPart));
            parts.add(out -> part.forEach(run -> write(run, out)));
        }
        return new Parts(parts, length);
    }

    private void write(Children.Run run, JuteOutput out) {
        byte[] list = encoded.get(run);
        if (list == null) {
            ByteBuf buffer = Unpooled.buffer();
            write(run.nodes(), new JuteOutput(buffer));
            list = ByteBufUtil.getBytes(buffer);
            if (list.length <= MAX_BYTES) keep(run, list);
        }
        out.raw(list);
    }

    private static void write(List<Znode> nodes, JuteOutput out) {
        for (Znode node : nodes) out.writeString(node.name(), "name");
    }

    private void keep(Children.Run run, byte[] list) {
        if (bytes + list.length > MAX_BYTES) forget();
        encoded.put(run, list);
        bytes += list.length;
    }

    /** Must come often, since each list keeps a version of the tree alive. */
    void forget() {
        if (bytes == 0) return;
        encoded = new HashMap<>();
        bytes = 0;
    }
}
