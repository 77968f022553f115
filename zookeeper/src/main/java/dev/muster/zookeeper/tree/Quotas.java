package dev.muster.zookeeper.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The quotas that zkCli's {@code setquota} keeps below /zookeeper/quota: beside the limits of a path there is a node whose
 * data is its usage. As in ZooKeeper, that data changes with no new version and no event.
 */
final class Quotas {
    private static final String LIMITS = "zookeeper_limits";
    private static final String USAGE = "zookeeper_stats";
    /** Limits are four numbers; more than this is something else, and not worth parsing at each write. */
    private static final int MAX_LIMITS_BYTES = 1024;

    /** Limits read like "count=5,bytes=-1=;byteHardLimit=100". One that is negative, absent or garbled is none. */
    private static final Pattern LIMIT =
            Pattern.compile("(?:\\A|[,;])(count|bytes|countHardLimit|byteHardLimit)=(\\d{1,18}+)=*+(?=[,;]|\\z)");

    private Quotas() {}

    /** Whether any quota may be set. */
    static boolean areInUse(Znode root) {
        return mirrorOfRoot(root).children().count() > 0;
    }

    /** The node at {@link Paths#QUOTA}, found without cutting up a path. */
    private static Znode mirrorOfRoot(Znode root) {
        Znode system = requireNonNull(root.children().get("zookeeper"));
        return requireNonNull(system.children().get("quota"));
    }

    /** The longest part of the path that has limits, or null. */
    private static @Nullable String governing(Znode root, String path) {
        Znode mirror = mirrorOfRoot(root);
        int governed = 0;
        for (int from = 1; mirror != null && mirror.children().count() > 0 && from < path.length(); ) {
            int end = Paths.endOfName(path, from);
            mirror = mirror.children().get(path.substring(from, end));
            if (mirror != null && mirror.children().get(LIMITS) != null) governed = end;
            from = end + 1;
        }
        return governed == 0 ? null : path.substring(0, governed);
    }

    /** Follows each change of a node's existence or data. */
    static void refresh(Draft draft, String path) {
        boolean isUsage = path.startsWith(Paths.QUOTA + "/") && path.endsWith("/" + USAGE);
        String top =
                isUsage ? path.substring(Paths.QUOTA.length(), path.lastIndexOf('/')) : governing(draft.root(), path);
        if (top == null) return;
        String usagePath = Paths.QUOTA + top + "/" + USAGE;
        if (draft.root().find(usagePath) == null) return;
        Znode node = draft.root().find(top);
        String usage =
                node == null ? "count=0,bytes=0" : "count=" + node.subtreeCount() + ",bytes=" + node.subtreeBytes();
        draft.edit(usagePath, was -> was.withData(usage.getBytes(UTF_8)));
    }

    /** Comes before a write that adds that many nodes and bytes at the path. As in ZooKeeper, one that shrinks the usage must end within the limit too. */
    static void check(Draft draft, String path, int nodes, long bytes, boolean enforce) throws Refusal {
        String top = governing(draft.root(), path);
        if (top == null) return;
        byte[] data = draft.root().require(Paths.QUOTA + top + "/" + LIMITS).data();
        if (data == null || data.length > MAX_LIMITS_BYTES) return;
        Map<String, Long> limits = new HashMap<>();
        for (Matcher found = LIMIT.matcher(new String(data, UTF_8)); found.find(); )
            limits.putIfAbsent(found.group(1), Long.valueOf(found.group(2)));
        Znode node = draft.root().find(top);
        long count = nodes <= 0 ? -1 : nodes + (node == null ? 0L : node.subtreeCount());
        long size = bytes == 0 ? -1 : bytes + (node == null ? 0 : node.subtreeBytes());
        boolean hard = exceeds(count, limits, "countHardLimit") || exceeds(size, limits, "byteHardLimit");
        if (hard || exceeds(count, limits, "count") || exceeds(size, limits, "bytes")) {
            draft.warn("A write under " + top + " goes beyond its " + (hard ? "hard" : "soft") + " quota");
        }
        if (hard && enforce) throw new Refusal(Code.QUOTA_EXCEEDED);
    }

    private static boolean exceeds(long usage, Map<String, Long> limits, String key) {
        return usage > limits.getOrDefault(key, Long.MAX_VALUE);
    }
}
