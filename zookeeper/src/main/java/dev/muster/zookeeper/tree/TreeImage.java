package dev.muster.zookeeper.tree;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.acl.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * A tree in a snapshot: a version, the counters, the sessions, and the znodes with each parent before its children. An ACL is
 * spelled out where it first occurs and numbered after that. A tree that was never used takes no bytes.
 */
final class TreeImage {
    private static final int VERSION = 1;
    private static final int BUFFER_BYTES = 64 << 10;

    /** A znode whose children are still being read. */
    private record Parent(Znode node, int count, List<Znode> children) {}

    private TreeImage() {}

    static void write(Tree tree, OutputStream stream) throws IOException {
        if (tree.zxid() == 0) return;
        CodedOutputStream out = CodedOutputStream.newInstance(stream, BUFFER_BYTES);
        out.writeInt32NoTag(VERSION);
        out.writeInt64NoTag(tree.zxid());
        out.writeInt64NoTag(tree.bytes());
        out.writeBoolNoTag(tree.imported());
        out.writeInt32NoTag(tree.sessions().size());
        for (Map.Entry<Long, Session> entry : tree.sessions().entrySet()) {
            Session session = entry.getValue();
            out.writeFixed64NoTag(entry.getKey());
            out.writeBytesNoTag(session.password());
            out.writeInt32NoTag(session.timeoutMs());
            out.writeFixed64NoTag(session.holder());
            out.writeInt64NoTag(session.writes());
        }
        Map<Acl, Integer> acls = new HashMap<>();
        Deque<Znode> ahead = new ArrayDeque<>(List.of(tree.root()));
        while (!ahead.isEmpty()) {
            Znode node = ahead.pop();
            write(node, acls, out);
            List<Znode> children = node.children().all();
            for (int i = children.size() - 1; i >= 0; i--) ahead.push(children.get(i));
        }
        out.flush();
    }

    private static void write(Znode node, Map<Acl, Integer> acls, CodedOutputStream out) throws IOException {
        out.writeStringNoTag(node.name());
        byte[] data = node.data();
        out.writeBoolNoTag(data != null);
        if (data != null) out.writeByteArrayNoTag(data);
        int known = acls.size();
        int number = acls.computeIfAbsent(node.acl(), acl -> known);
        out.writeInt32NoTag(number);
        if (number == known) {
            out.writeInt32NoTag(node.acl().entries().size());
            for (Acl.Entry entry : node.acl().entries()) {
                out.writeInt32NoTag(entry.permissions());
                out.writeStringNoTag(entry.identity().scheme());
                out.writeStringNoTag(entry.identity().id());
            }
        }
        out.writeSInt64NoTag(node.owner());
        out.writeInt64NoTag(node.czxid());
        out.writeInt64NoTag(node.mzxid());
        out.writeInt64NoTag(node.pzxid());
        out.writeInt64NoTag(node.ctime());
        out.writeInt64NoTag(node.mtime());
        out.writeInt32NoTag(node.version());
        out.writeInt32NoTag(node.aversion());
        out.writeInt32NoTag(node.creates());
        out.writeInt32NoTag(node.children().count());
    }

    static Tree read(InputStream stream, SharedAcls shared) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(stream, BUFFER_BYTES);
        if (in.isAtEnd()) return Tree.FRESH;
        int version = in.readInt32();
        if (version != VERSION)
            throw new IOException("the znodes are in format " + version + ", which needs a newer Muster");
        long zxid = in.readInt64();
        long bytes = in.readInt64();
        boolean imported = in.readBool();
        TreePMap<Long, Session> sessions = TreePMap.empty();
        for (int left = in.readInt32(); left > 0; left--) {
            sessions = sessions.plus(
                    in.readFixed64(),
                    new Session(in.readBytes(), in.readInt32(), in.readFixed64(), in.readInt64(), TreePSet.empty()));
        }
        Map<Long, List<String>> owned = new HashMap<>();
        Znode root = readNodes(in, shared, owned);
        TreePSet<String> sweepable = TreePSet.from(owned.getOrDefault(Znode.CONTAINER, List.of()));
        owned.remove(Znode.CONTAINER);
        int ephemerals = 0;
        for (Map.Entry<Long, List<String>> entry : owned.entrySet()) {
            Session session = requireNonNull(sessions.get(entry.getKey()));
            sessions = sessions.plus(entry.getKey(), session.with(TreePSet.from(entry.getValue())));
            ephemerals += entry.getValue().size();
        }
        return new Tree(zxid, root, sessions, sweepable, ephemerals, bytes, imported);
    }

    /** Notes the paths of ephemeral nodes by session, and those of TTL nodes with the containers'. */
    private static Znode readNodes(CodedInputStream in, SharedAcls shared, Map<Long, List<String>> owned)
            throws IOException {
        List<Acl> acls = new ArrayList<>();
        Deque<Parent> line = new ArrayDeque<>();
        while (true) {
            Znode node = readNode(in, acls, shared);
            line.addLast(new Parent(node, in.readInt32(), new ArrayList<>()));
            if (node.owner() != 0) {
                owned.computeIfAbsent(node.owner() < 0 ? Znode.CONTAINER : node.owner(), owner -> new ArrayList<>())
                        .add(line.stream().map(parent -> parent.node.name()).collect(Collectors.joining("/")));
            }
            while (line.getLast().children.size() == line.getLast().count) {
                Parent last = line.removeLast();
                Znode whole = last.count == 0 ? last.node : last.node.withChildren(Children.of(last.children));
                if (line.isEmpty()) return whole;
                line.getLast().children.add(whole);
            }
        }
    }

    private static Znode readNode(CodedInputStream in, List<Acl> acls, SharedAcls shared) throws IOException {
        // The stream would stop at 2 GiB.
        in.resetSizeCounter();
        String name = in.readString();
        byte[] data = in.readBool() ? in.readByteArray() : null;
        int acl = in.readInt32();
        if (acl == acls.size()) {
            List<Acl.Entry> entries = new ArrayList<>();
            for (int left = in.readInt32(); left > 0; left--) {
                entries.add(new Acl.Entry(in.readInt32(), new Identity(in.readString(), in.readString())));
            }
            acls.add(shared.share(new Acl(entries)));
        }
        return new Znode(
                name,
                data,
                acls.get(acl),
                Children.NONE,
                in.readSInt64(),
                in.readInt64(),
                in.readInt64(),
                in.readInt64(),
                in.readInt64(),
                in.readInt64(),
                in.readInt32(),
                in.readInt32(),
                in.readInt32());
    }
}
