package dev.muster.zookeeper.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.acl.Acl;
import java.util.List;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * Everything, at one point in the log. Immutable.
 *
 * @param sweepable the paths of containers and TTL nodes
 * @param ephemerals how many there are
 * @param bytes what counts toward the quota
 * @param imported whether no client has changed the znodes since an import began
 */
public record Tree(
        long zxid,
        Znode root,
        TreePMap<Long, Session> sessions,
        TreePSet<String> sweepable,
        int ephemerals,
        long bytes,
        boolean imported) {
    static final Tree FRESH = new Tree(0, builtInNodes(), TreePMap.empty(), TreePSet.empty(), 0, 0, false);

    private static Znode builtInNodes() {
        Znode system = builtIn("zookeeper", builtIn("config").withAcl(Acl.READABLE, -1), builtIn("quota"));
        return builtIn("", system);
    }

    private static Znode builtIn(String name, Znode... children) {
        return Znode.created(name, new byte[0], Acl.OPEN, 0, 0, 0).withChildren(Children.of(List.of(children)));
    }

    /** The server lines of the config node, without its version. */
    public String members() {
        byte[] data = requireNonNull(root.find(Paths.CONFIG)).data();
        String text = data == null ? "" : new String(data, UTF_8);
        return text.substring(0, text.lastIndexOf('\n') + 1);
    }
}
