package dev.muster.zookeeper.tree;

import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Refusal;
import org.apache.zookeeper.data.Stat;

/** Applies a {@link Load}. */
final class Loader {
    private static final long EPOCH = 1L << 32;
    /** Leaves the counter room for ever. */
    private static final long MAX_ZXID = 1L << 62;

    private Loader() {}

    /** The draft to load into: of the tree as it is, or for a first load, of a fresh one with only the loader's session. */
    static Draft begin(Tree tree, long timeMs, long session, Load load, Caller caller) throws Refusal {
        if (!caller.isSuper()) throw new Refusal(Code.NO_AUTH);
        boolean empty = tree.root().subtreeCount() == Tree.FRESH.root().subtreeCount();
        if (!tree.imported() && !(empty && load.first())) throw new Refusal(Code.NOT_EMPTY);
        Draft draft = new Draft(load.first() ? Tree.FRESH : tree, timeMs).at(tree.zxid());
        if (load.first()) {
            draft.putSession(session, requireNonNull(tree.sessions().get(session)));
            draft.oust(Step.EVERYONE);
            draft.setImported(true);
        }
        return draft;
    }

    static void load(Draft draft, Load load, SharedAcls acls) throws Refusal {
        long seen = load.sourceZxid();
        for (Load.Node node : load.nodes()) {
            String path = Paths.checked(node.path());
            if (path.equals(Paths.CONFIG)) continue;
            Stat stat = node.stat();
            draft.root().require(Paths.parentOf(path));
            draft.place(
                    path,
                    new Znode(
                            Paths.nameOf(path),
                            node.data(),
                            acls.share(Acl.verbatim(node.acl())),
                            Children.NONE,
                            owner(node),
                            stat.getCzxid(),
                            stat.getMzxid(),
                            stat.getPzxid(),
                            stat.getCtime(),
                            stat.getMtime(),
                            stat.getVersion(),
                            stat.getAversion(),
                            // cversion wraps long before the counter does.
                            (stat.getCversion() + stat.getNumChildren()) >>> 1));
            seen = Math.max(seen, Math.max(stat.getCzxid(), Math.max(stat.getMzxid(), stat.getPzxid())));
        }
        if (seen > MAX_ZXID) throw new Refusal(Code.BAD_ARGUMENTS);
        draft.at(Math.max(draft.zxid(), (seen / EPOCH + 1) * EPOCH));
    }

    private static long owner(Load.Node node) throws Refusal {
        long lifetime = node.lifetime();
        if (node.stat().getEphemeralOwner() != 0
                || lifetime < Load.CONTAINER
                || lifetime > Writer.MAX_TTL_MS
                || (lifetime != 0 && Paths.isBuiltIn(node.path()))) {
            throw new Refusal(Code.BAD_ARGUMENTS);
        }
        return lifetime == Load.CONTAINER ? Znode.CONTAINER : -lifetime;
    }
}
