package dev.muster.zookeeper.tree;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The children of a znode, with totals over all that is below them. Immutable. */
public final class Children {
    static final Children NONE = new Children(Page.EMPTY, 0, 0, 0, 0);

    private final Page top;
    private final int count;
    private final int descendants;
    private final long dataBytes;

    private final long nameBytes;

    /** Some hundred neighbours. It is equal to a run of another version of the list only if none of them has changed. */
    public record Run(Page page) {
        public List<Znode> nodes() {
            List<Znode> found = new ArrayList<>();
            page.collect("", Integer.MAX_VALUE, found);
            return found;
        }
    }

    private Children(Page top, int count, int descendants, long dataBytes, long nameBytes) {
        this.top = top;
        this.count = count;
        this.descendants = descendants;
        this.dataBytes = dataBytes;
        this.nameBytes = nameBytes;
    }

    static Children of(List<Znode> sorted) {
        if (sorted.isEmpty()) return NONE;
        int descendants = 0;
        long dataBytes = 0;
        long nameBytes = 0;
        for (Znode child : sorted) {
            descendants += child.subtreeCount();
            dataBytes += child.subtreeBytes();
            nameBytes += ByteBufUtil.utf8Bytes(child.name());
        }
        return new Children(Page.of(sorted), sorted.size(), descendants, dataBytes, nameBytes);
    }

    public int count() {
        return count;
    }

    public int descendants() {
        return descendants;
    }

    /** Of the children alone, in UTF-8. */
    public long nameBytes() {
        return nameBytes;
    }

    long dataBytes() {
        return dataBytes;
    }

    @Nullable
    Znode get(String name) {
        return top.get(name);
    }

    /** At most {@code limit}, in the order of their names. An empty name is before all others. */
    public List<Znode> after(String name, int limit) {
        List<Znode> found = new ArrayList<>(Math.min(limit, count));
        top.collect(name, limit, found);
        return found;
    }

    public List<Znode> all() {
        return after("", count);
    }

    /** All of them in order, at a cost that grows only with the number of runs. */
    public List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        top.forEachLow(page -> runs.add(new Run(page)));
        return runs;
    }

    /** With no {@code old} the child is added, and with no {@code fresh} it is removed. */
    Children replacing(@Nullable Znode old, @Nullable Znode fresh) {
        int size = count;
        int nodes = descendants;
        long bytes = dataBytes;
        if (old != null) {
            size--;
            nodes -= old.subtreeCount();
            bytes -= old.subtreeBytes();
        }
        if (fresh != null) {
            long names = old != null ? nameBytes : nameBytes + ByteBufUtil.utf8Bytes(fresh.name());
            return new Children(
                    top.with(fresh), size + 1, nodes + fresh.subtreeCount(), bytes + fresh.subtreeBytes(), names);
        }
        String name = requireNonNull(old).name();
        return size == 0
                ? NONE
                : new Children(top.without(name), size, nodes, bytes, nameBytes - ByteBufUtil.utf8Bytes(name));
    }
}
