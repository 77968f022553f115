package dev.muster.zookeeper.port;

import dev.muster.zookeeper.tree.Children;
import dev.muster.zookeeper.wire.JuteOutput;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Encodes lists of children for one event loop, and keeps the long ones for a moment: after a change, everybody who watches a
 * parent asks for the same list at once.
 */
final class Listings {
    private static final int FEWEST_NAMES = 32;
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 256;

    private IdentityHashMap<Children, byte[]> encoded = new IdentityHashMap<>();
    private long bytes;

    void write(Children children, JuteOutput out) {
        boolean isLong = children.count() >= FEWEST_NAMES;
        byte[] known = isLong ? encoded.get(children) : null;
        if (known != null) {
            out.raw(known);
            return;
        }
        int start = out.position();
        List<String> names = children.names();
        out.startVector(names, "children");
        for (String name : names) out.writeString(name, "name");
        if (!isLong || out.position() - start > MAX_BYTES) return;
        byte[] list = out.writtenSince(start);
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
