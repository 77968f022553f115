package dev.muster.zookeeper.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.PeerSecret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.jute.Index;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.jspecify.annotations.Nullable;

/**
 * The request {@link Op#LOAD}, by which a super user copies another ensemble's znodes, parents first, with their Stats. It is
 * refused with {@link Code#NOT_EMPTY} if the tree holds anything that clients have written.
 *
 * @param first begins a copy: what an earlier one left goes, and all other sessions expire
 * @param sourceZxid the latest that the source has shown; zxids move to the epoch after it
 */
public record Load(boolean first, long sourceZxid, List<Node> nodes) implements Body {
    /** An auth scheme that makes a super user of whoever knows the peer secret. */
    public static final String SCHEME = "muster";

    public static final long CONTAINER = -1;
    /** By how much its frame may exceed the limit on requests, so that any znode fits. */
    public static final int EXTRA_BYTES = 64 << 10;

    /** One znode. Its lifetime is 0 if it is persistent, {@link #CONTAINER}, or its TTL in milliseconds. */
    @SuppressWarnings("ArrayRecordComponent") // only carried, never compared
    public record Node(String path, byte @Nullable [] data, List<ACL> acl, Stat stat, long lifetime) {}

    /** What to send with {@link #SCHEME}. It is good for one session. */
    public static byte[] proof(PeerSecret secret, byte[] sessionPassword) {
        return secret.sign(("zookeeper import " + HexFormat.of().formatHex(sessionPassword)).getBytes(UTF_8));
    }

    public static Load read(JuteInput in) throws IOException {
        boolean first = in.readBool("first");
        long sourceZxid = in.readLong("sourceZxid");
        List<Node> nodes = new ArrayList<>();
        for (Index index = JuteInput.given(in.startVector("nodes")); !index.done(); index.incr()) {
            CreateTTLRequest node = in.read(new CreateTTLRequest());
            nodes.add(new Node(
                    JuteInput.given(node.getPath()),
                    node.getData(),
                    JuteInput.given(node.getAcl()),
                    in.read(new Stat()),
                    node.getTtl()));
        }
        return new Load(first, sourceZxid, nodes);
    }

    @Override
    public void writeTo(JuteOutput out) throws IOException {
        out.writeBool(first, "first");
        out.writeLong(sourceZxid, "sourceZxid");
        out.startVector(nodes, "nodes");
        for (Node node : nodes) {
            out.write(new CreateTTLRequest(node.path, node.data, node.acl, 0, node.lifetime))
                    .write(node.stat);
        }
    }
}
