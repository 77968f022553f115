package dev.muster.server.znodes;

import dev.muster.server.Progress;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteOutput;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Copies a tree, and then reads both sides again to compare them. Ephemeral znodes stay behind with the sessions that own
 * them. One thread, once.
 */
public final class ZnodeCopier {
    /** Stays within what a frame may exceed any limit on requests by. A larger znode travels alone. */
    private static final int LOAD_BYTES = Load.EXTRA_BYTES - 1024;

    private static final int DIFFERENCES_NAMED = 20;
    private static final Pattern QUOTA_USAGE = Pattern.compile("/zookeeper/quota/.*/zookeeper_stats");

    private final JuteClient source;
    private final JuteClient target;
    private final String subtree;
    private final Progress progress;
    private final List<String> examples = new ArrayList<>();
    private boolean begun;
    private long copied;
    private long ephemeral;
    private long compared;
    private long missing;
    private long differences;

    /**
     * What was copied, and how the sides differed afterwards.
     *
     * @param examples the first few of the differences
     */
    public record Result(long copied, long ephemeral, long differences, List<String> examples) {}

    /** Copies {@code subtree}, which is empty for the whole tree, and the znodes above it. */
    public ZnodeCopier(JuteClient source, JuteClient target, String subtree, Consumer<String> progress) {
        this.source = source;
        this.target = target;
        this.subtree = subtree;
        this.progress = new Progress(progress);
    }

    public Result run() throws IOException {
        // The first load would wipe the very tree that is being read.
        if (target.isInClusterOf(source)) throw new IOException(source + " and " + target + " are one cluster");
        var reader = new TreeReader(source);
        if (!subtree.isEmpty() && reader.read(List.of(subtree)).isEmpty())
            throw new IOException(source + " has no " + subtree);
        try {
            reader.walk(this::isWanted, this::copy);
        } catch (IOException e) {
            if (!begun) throw e;
            throw new IOException(
                    e.getMessage() + ". Muster holds a part of the tree, which the next import replaces", e);
        }
        progress.say(copied + " znodes copied; comparing");
        reader.walk(this::isWanted, this::compare);
        long gone = copied - (compared - missing);
        if (gone > 0) differ(gone, gone + " of the copied znodes are no longer in ZooKeeper");
        return new Result(copied, ephemeral, differences, List.copyOf(examples));
    }

    /** Muster describes its own members. */
    private boolean isWanted(String path) {
        return !path.equals("/zookeeper/config")
                && (path.startsWith(subtree + "/") || (subtree + "/").startsWith(path + "/"));
    }

    private void copy(List<Load.Node> batch) throws IOException {
        List<Load.Node> lasting = lasting(batch);
        List<Load.Node> frame = new ArrayList<>();
        int bytes = 0;
        for (Load.Node node : lasting) {
            ByteBuf alone = Unpooled.buffer();
            new Load(false, 0, List.of(node)).writeTo(new JuteOutput(alone));
            if (!frame.isEmpty() && bytes + alone.readableBytes() > LOAD_BYTES) {
                load(frame);
                frame.clear();
                bytes = 0;
            }
            frame.add(node);
            bytes += alone.readableBytes();
        }
        // Even an empty one keeps the session alive.
        load(frame);
        copied += lasting.size();
        ephemeral += batch.size() - lasting.size();
        progress.nowAndThen(() -> copied + " znodes copied");
    }

    private void load(List<Load.Node> nodes) throws IOException {
        target.send(Op.LOAD, new Load(!begun, source.zxid(), nodes));
        JuteClient.Reply reply;
        try {
            reply = target.receive();
        } catch (IOException e) {
            int largest = nodes.stream()
                    .mapToInt(node -> node.stat().getDataLength())
                    .max()
                    .orElse(0);
            if (largest < LOAD_BYTES) throw e;
            throw new IOException(
                    "%s hung up on %s; is muster.zookeeper.max-request-bytes above its %d bytes?"
                            .formatted(target, nodes.get(0).path(), largest),
                    e);
        }
        if (reply.is(Code.NOT_EMPTY))
            throw new IOException(
                    "clients have written znodes to " + target + "; an import needs a tree that holds none");
        if (reply.is(Code.QUOTA_EXCEEDED))
            throw new IOException(
                    "the tree outgrows muster.zookeeper.quota-bytes on " + target + "; raise that, or the heap");
        if (!reply.is(Code.OK)) throw new IOException(target + " refuses the znodes with error " + reply.error());
        begun = true;
    }

    private void compare(List<Load.Node> batch) throws IOException {
        Map<String, Load.Node> copies = new TreeReader(target)
                .read(batch.stream().map(Load.Node::path).toList()).stream()
                        .collect(Collectors.toMap(Load.Node::path, node -> node));
        for (Load.Node original : lasting(batch)) {
            compared++;
            Load.Node copy = copies.get(original.path());
            if (copy == null) missing++;
            String difference = copy == null ? "is missing" : difference(original, copy);
            if (difference != null) differ(1, original.path() + " " + difference);
        }
        progress.nowAndThen(() -> compared + " of " + copied + " znodes compared");
    }

    private static @Nullable String difference(Load.Node original, Load.Node copy) {
        // Each server keeps this for itself, and counts ephemeral znodes in it.
        if (QUOTA_USAGE.matcher(original.path()).matches()) return null;
        if (!Arrays.equals(original.data(), copy.data())) return "has other data";
        if (!original.acl().equals(copy.acl())) return "has another ACL";
        Stat was = original.stat();
        Stat is = copy.stat();
        if (!history(was).equals(history(is))) return "has another version";
        // The sum is twice the number of children ever created, whichever of them are left.
        return was.getCversion() + was.getNumChildren() == is.getCversion() + is.getNumChildren()
                ? null
                : "has another sequence counter";
    }

    private static List<Number> history(Stat stat) {
        return List.of(
                stat.getCzxid(),
                stat.getMzxid(),
                stat.getCtime(),
                stat.getMtime(),
                stat.getVersion(),
                stat.getAversion());
    }

    private static List<Load.Node> lasting(List<Load.Node> nodes) {
        return nodes.stream()
                .filter(node -> node.stat().getEphemeralOwner() == 0)
                .toList();
    }

    private void differ(long znodes, String how) {
        differences += znodes;
        if (examples.size() < DIFFERENCES_NAMED) examples.add(how);
    }
}
