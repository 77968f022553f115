package dev.muster.zookeeper.tree;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * One version of a znode, and with it of everything below. Immutable; nobody may change its data.
 *
 * @param owner the session of an ephemeral node; {@link #CONTAINER}; minus the milliseconds of a TTL; or 0
 * @param creates how many children it has ever had, which is the next sequential suffix
 */
@SuppressWarnings("ArrayRecordComponent") // a wrapper would cost memory in every znode; znodes are never compared
public record Znode(
        String name,
        byte @Nullable [] data,
        Acl acl,
        Children children,
        long owner,
        long czxid,
        long mzxid,
        long pzxid,
        long ctime,
        long mtime,
        int version,
        int aversion,
        int creates) {
    public static final long CONTAINER = Long.MIN_VALUE;
    /** The record, the headers of its name and data, and its place among its siblings. */
    private static final int OVERHEAD_BYTES = 170;

    static Znode created(String name, byte @Nullable [] data, Acl acl, long owner, long zxid, long timeMs) {
        return new Znode(name, data, acl, Children.NONE, owner, zxid, zxid, zxid, timeMs, timeMs, 0, 0, 0);
    }

    /** As {@code setData} leaves it. */
    Znode written(byte @Nullable [] fresh, long zxid, long timeMs) {
        return new Znode(
                name, fresh, acl, children, owner, czxid, zxid, pzxid, ctime, timeMs, version + 1, aversion, creates);
    }

    Znode withData(byte[] fresh) {
        return new Znode(
                name, fresh, acl, children, owner, czxid, mzxid, pzxid, ctime, mtime, version, aversion, creates);
    }

    Znode withAcl(Acl fresh, int freshVersion) {
        return new Znode(
                name, data, fresh, children, owner, czxid, mzxid, pzxid, ctime, mtime, version, freshVersion, creates);
    }

    Znode withChildren(Children fresh) {
        return withChildren(fresh, pzxid, creates);
    }

    Znode withChildren(Children fresh, long zxid, int created) {
        return new Znode(name, data, acl, fresh, owner, czxid, mzxid, zxid, ctime, mtime, version, aversion, created);
    }

    /** Takes this as the root. Null also if the path is not valid. */
    public @Nullable Znode find(String path) {
        if (!path.startsWith(Paths.ROOT)) return null;
        if (path.length() == 1) return this;
        Znode node = this;
        for (int from = 1; node != null && from <= path.length(); ) {
            int end = Paths.endOfName(path, from);
            node = node.children.get(path.substring(from, end));
            from = end + 1;
        }
        return node;
    }

    public Znode require(String path) throws Refusal {
        Znode node = find(path);
        if (node == null) throw new Refusal(Code.NO_NODE);
        return node;
    }

    public Stat stat() {
        // Every child that was created and is not here has been deleted, and both count.
        int cversion = 2 * creates - children.count();
        return new Stat(
                czxid,
                mzxid,
                ctime,
                mtime,
                version,
                cversion,
                aversion,
                Math.max(owner, 0),
                dataLength(),
                children.count(),
                pzxid);
    }

    public int dataLength() {
        return data == null ? 0 : data.length;
    }

    public int subtreeCount() {
        return 1 + children.descendants();
    }

    /** The data of this node and of all below it. */
    public long subtreeBytes() {
        return dataLength() + children.dataBytes();
    }

    /** About how much memory this node alone takes. */
    long weight() {
        return (long) OVERHEAD_BYTES + name.length() + dataLength() + acl.bytes();
    }

    /** Whether it is a container or TTL node whose time has come. */
    public boolean isDue(long nowMs) {
        if (owner >= 0 || children.count() > 0) return false;
        return owner == CONTAINER ? creates != 0 : nowMs - mtime > -owner;
    }
}
