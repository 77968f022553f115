package dev.muster.zookeeper.tree;

import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * The next tree, while a command works on it; to undo the command is to drop its draft. It checks nothing, and keeps the
 * indexes and totals true. Nothing here recurses, since a client chooses how deep the tree is.
 */
final class Draft {
    /** An entry in the index of ephemeral or sweepable nodes, besides its path. */
    private static final int INDEX_BYTES = 80;

    /** Copying that many siblings costs about as much as deleting one. */
    private static final int COPIES_PER_DELETION = 32;

    private final long timeMs;
    private final List<Change> changes = new ArrayList<>(2);
    private long zxid;
    private Znode root;
    private TreePMap<Long, Session> sessions;
    private TreePSet<String> sweepable;
    private int ephemerals;
    private long bytes;
    private boolean imported;
    private long ousted;
    private @Nullable String warning;

    Draft(Tree tree, long timeMs) {
        this.timeMs = timeMs;
        zxid = tree.zxid();
        root = tree.root();
        sessions = tree.sessions();
        sweepable = tree.sweepable();
        ephemerals = tree.ephemerals();
        bytes = tree.bytes();
        imported = tree.imported();
    }

    Tree tree() {
        return new Tree(zxid, root, sessions, sweepable, ephemerals, bytes, imported);
    }

    Step step(long author, Code code, Body reply) {
        return new Step(tree(), changes, author, code, reply, ousted, warning);
    }

    /** The step of a command that has failed, and leaves the given tree. */
    Step undone(Tree before, long author, Code code, Body reply) {
        return new Step(before, List.of(), author, code, reply, 0, warning);
    }

    Znode root() {
        return root;
    }

    long bytes() {
        return bytes;
    }

    long zxid() {
        return zxid;
    }

    /** The zxid that the changes will have. */
    Draft at(long next) {
        zxid = next;
        return this;
    }

    void setImported(boolean value) {
        imported = value;
    }

    void oust(long holder) {
        ousted = holder;
    }

    void warn(String text) {
        warning = text;
    }

    void putSession(long id, Session session) {
        sessions = sessions.plus(id, session);
    }

    void endSession(long id) throws Refusal {
        Session ended = requireNonNull(sessions.get(id));
        sessions = sessions.minus(id);
        String parentPath = Paths.ROOT;
        List<String> siblings = new ArrayList<>();
        for (String path : ended.ephemerals()) {
            String above = Paths.parentOf(path);
            if (!above.equals(parentPath)) {
                deleteAll(parentPath, siblings);
                siblings.clear();
                parentPath = above;
            }
            siblings.add(path);
        }
        deleteAll(parentPath, siblings);
    }

    /** Does what deleting them one by one does, in one pass if they are many. The paths are sorted. */
    private void deleteAll(String parentPath, List<String> paths) throws Refusal {
        Znode parent = root.require(parentPath);
        // The usage of a quota, and the quota itself, may change with each deletion.
        if (paths.size() <= 1 + parent.children().count() / COPIES_PER_DELETION || Quotas.areInUse(root)) {
            for (String path : paths) delete(path);
            return;
        }
        Change fewer = new Change(Change.Type.CHILDREN, parentPath, parent.acl());
        List<Znode> kept = new ArrayList<>();
        Iterator<Znode> children = parent.children().all().iterator();
        for (String path : paths) {
            String name = Paths.nameOf(path);
            Znode child = children.next();
            for (; !child.name().equals(name); child = children.next()) kept.add(child);
            count(path, child, false);
            changes.add(new Change(Change.Type.DELETED, path, child.acl()));
            changes.add(fewer);
        }
        children.forEachRemaining(kept::add);
        edit(parentPath, was -> was.withChildren(Children.of(kept), zxid, was.creates()));
    }

    Znode create(String path, byte @Nullable [] data, Acl acl, long owner) throws Refusal {
        Znode node = Znode.created(Paths.nameOf(path), data, acl, owner, zxid, timeMs);
        reshape(Change.Type.CREATED, path, null, node);
        return node;
    }

    void delete(String path) throws Refusal {
        reshape(Change.Type.DELETED, path, root.require(path), null);
    }

    private void reshape(Change.Type type, String path, @Nullable Znode old, @Nullable Znode fresh) throws Refusal {
        String parentPath = Paths.parentOf(path);
        Znode parent = edit(
                parentPath,
                was -> was.withChildren(
                        was.children().replacing(old, fresh), zxid, was.creates() + (fresh == null ? 0 : 1)));
        Znode node = requireNonNull(old != null ? old : fresh);
        count(path, node, old == null);
        changes.add(new Change(type, path, node.acl()));
        changes.add(new Change(Change.Type.CHILDREN, parentPath, parent.acl()));
        Quotas.refresh(this, path);
    }

    Znode setData(String path, byte @Nullable [] data) {
        Znode node = edit(path, was -> was.written(data, zxid, timeMs));
        changes.add(new Change(Change.Type.DATA, path, node.acl()));
        Quotas.refresh(this, path);
        return node;
    }

    /** Puts the node there as it is, above the children of any that it replaces, and leaves its parent's Stat alone. */
    void place(String path, Znode node) throws Refusal {
        Znode old = root.find(path);
        if (old == null) {
            edit(
                    Paths.parentOf(path),
                    parent -> parent.withChildren(parent.children().replacing(null, node)));
            count(path, node, true);
        } else {
            if (old.owner() != node.owner()) throw new Refusal(Code.NODE_EXISTS);
            edit(path, was -> node.withChildren(was.children()));
        }
        changes.add(new Change(old == null ? Change.Type.CREATED : Change.Type.DATA, path, node.acl()));
        Quotas.refresh(this, path);
    }

    /** Replaces a node that exists by one with the same name and owner, and tells no watch. Returns the new one. */
    Znode edit(String path, UnaryOperator<Znode> change) {
        List<Znode> line = new ArrayList<>();
        line.add(root);
        for (int from = 1; from < path.length(); ) {
            int end = Paths.endOfName(path, from);
            line.add(requireNonNull(line.get(line.size() - 1).children().get(path.substring(from, end))));
            from = end + 1;
        }
        Znode old = line.get(line.size() - 1);
        Znode edited = change.apply(old);
        bytes += edited.weight() - old.weight();
        Znode fresh = edited;
        for (int i = line.size() - 2; i >= 0; i--) {
            Znode parent = line.get(i);
            fresh = parent.withChildren(parent.children().replacing(line.get(i + 1), fresh));
        }
        root = fresh;
        return edited;
    }

    private void count(String path, Znode node, boolean added) {
        int sign = added ? 1 : -1;
        bytes += sign * node.weight();
        if (node.owner() == 0) return;
        bytes += sign * (INDEX_BYTES + (long) path.length());
        if (node.owner() < 0) {
            sweepable = added ? sweepable.plus(path) : sweepable.minus(path);
            return;
        }
        ephemerals += sign;
        Session owner = sessions.get(node.owner());
        // A session that is ending takes its whole index with it.
        if (owner == null) return;
        putSession(
                node.owner(),
                owner.with(
                        added
                                ? owner.ephemerals().plus(path)
                                : owner.ephemerals().minus(path)));
    }
}
