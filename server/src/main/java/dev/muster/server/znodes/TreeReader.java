package dev.muster.server.znodes;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.jute.Record;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.SyncRequest;
import org.apache.zookeeper.proto.SyncResponse;
import org.jspecify.annotations.Nullable;

/** Reads a server's znodes, many at a time. */
final class TreeReader {
    /** A server stops reading at 1,000 requests in progress, and each znode takes two. */
    private static final int BATCH_NODES = 100;
    /** A batch's requests fit the sockets' buffers, so that sending them never waits for the replies to be read. */
    private static final int BATCH_PATH_CHARS = 8 << 10;

    private final JuteClient server;

    interface Visitor {
        void visit(List<Load.Node> batch) throws IOException;
    }

    TreeReader(JuteClient server) {
        this.server = server;
    }

    /** Visits the wanted znodes as they are from now on, parents first. One that goes meanwhile is left out. */
    void walk(Predicate<String> wanted, Visitor visitor) throws IOException {
        sync();
        Deque<String> pending = new ArrayDeque<>(List.of("/"));
        while (!pending.isEmpty()) {
            List<String> paths = new ArrayList<>();
            for (int chars = 0; !pending.isEmpty() && paths.size() < BATCH_NODES && chars < BATCH_PATH_CHARS; ) {
                chars += pending.element().length();
                paths.add(pending.pop());
            }
            List<Load.Node> nodes = read(paths);
            List<String> parents = nodes.stream()
                    .filter(node -> node.stat().getNumChildren() > 0)
                    .map(Load.Node::path)
                    .toList();
            for (String parent : parents) server.send(Op.GET_CHILDREN, Body.of(new GetChildrenRequest(parent, false)));
            for (String parent : parents) {
                GetChildrenResponse listed = receive(parent, new GetChildrenResponse());
                if (listed == null) continue;
                String prefix = parent.equals("/") ? parent : parent + "/";
                listed.getChildren().stream().map(prefix::concat).filter(wanted).forEach(pending::push);
            }
            visitor.visit(nodes);
        }
    }

    private void sync() throws IOException {
        server.send(Op.SYNC, Body.of(new SyncRequest("/")));
        receive("/", new SyncResponse());
    }

    /** Those that exist. No client can tell a container or a TTL node from a persistent one. */
    List<Load.Node> read(List<String> paths) throws IOException {
        for (String path : paths) {
            server.send(Op.GET_DATA, Body.of(new GetDataRequest(path, false)));
            server.send(Op.GET_ACL, Body.of(new GetACLRequest(path)));
        }
        List<Load.Node> nodes = new ArrayList<>();
        for (String path : paths) {
            GetDataResponse data = receive(path, new GetDataResponse());
            GetACLResponse acl = receive(path, new GetACLResponse());
            if (data == null || acl == null) continue;
            if (acl.getAcl().stream().anyMatch(TreeReader::isMasked))
                throw new IOException(
                        server + " hides the password hashes in the ACL of " + path + "; " + server.remedy());
            nodes.add(new Load.Node(path, data.getData(), acl.getAcl(), data.getStat(), 0));
        }
        return nodes;
    }

    /** What a caller without ADMIN is shown. A copy of it would lock the owner out. */
    private static boolean isMasked(ACL entry) {
        return entry.getId().getScheme().equals("digest")
                && entry.getId().getId().endsWith(":x");
    }

    private <R extends Record> @Nullable R receive(String path, R record) throws IOException {
        JuteClient.Reply reply = server.receive();
        if (reply.is(Code.OK)) return reply.body().read(record);
        if (reply.is(Code.NO_NODE)) return null;
        if (reply.is(Code.NO_AUTH))
            throw new IOException(server + " does not let this client read " + path + "; " + server.remedy());
        if (reply.is(Code.AUTH_REQUIRED)) {
            throw new IOException(server + " takes only authenticated clients; " + server.remedy()
                    + ". If it insists on SASL, restart one of its servers without that rule for the import");
        }
        throw new IOException(server + " answers error " + reply.error() + " for " + path);
    }
}
