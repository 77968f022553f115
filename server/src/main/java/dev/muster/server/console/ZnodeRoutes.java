package dev.muster.server.console;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fields;
import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.port.PortOptions;
import dev.muster.zookeeper.tree.Session;
import dev.muster.zookeeper.tree.Tree;
import dev.muster.zookeeper.tree.Znode;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * What the tree browser reads: one znode of this node's copy, with a page of its children. Names travel as {@link KeyText},
 * and zxids and sessions in hex, as ZooKeeper's tools print them.
 */
public final class ZnodeRoutes {
    private final Supplier<Tree> tree;
    private final LongSupplier quotaBytes;
    private final @Nullable PortOptions ports;

    public ZnodeRoutes(Supplier<Tree> tree, LongSupplier quotaBytes, @Nullable PortOptions ports) {
        this.tree = tree;
        this.quotaBytes = quotaBytes;
        this.ports = ports;
    }

    public void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Browsing.GUARD, this::znode, "/v3/console/zookeeper/znode");
    }

    private void znode(Request request, Response response) {
        Fields fields = request.fields();
        int size = Browsing.pageSize(fields);
        Browsing.answer(
                response, () -> visit(text(fields, "path"), text(fields, "prefix"), text(fields, "from"), size));
    }

    private static String text(Fields fields, String name) {
        return KeyText.parse(fields.text(name)).toStringUtf8();
    }

    /** A path is taken as people type it, with slashes lacking or to spare. "found" counts its names that exist. */
    private JsonObject visit(String path, String prefix, String from, int size) {
        Tree now = tree.get();
        List<String> names =
                Stream.of(path.split("/", -1)).filter(name -> !name.isEmpty()).toList();
        Znode node = now.root();
        int found = 0;
        for (String name : names) {
            Znode child = child(node, name);
            if (child == null) break;
            node = child;
            found++;
        }
        JsonObject json = JsonObject.of(
                "names", names.stream().map(ZnodeRoutes::spell).toList(), "found", found, "tree", figures(now));
        if (found < names.size()) return json;
        int room = Browsing.MAX_NAME_BYTES - ByteString.copyFromUtf8(path).size();
        return json.put("znode", describe(now, node)).put("children", page(node, prefix, from, size, room));
    }

    private static @Nullable Znode child(Znode parent, String name) {
        return name.isEmpty() || name.contains("/") ? null : parent.find("/" + name);
    }

    private JsonObject figures(Tree now) {
        PortOptions.Secure secure = ports == null ? null : ports.secure();
        return new JsonObject()
                .put("zxid", hex(now.zxid()))
                .put("znodes", now.root().subtreeCount())
                .put("ephemerals", now.ephemerals())
                .put("sessions", now.sessions().size())
                .put("bytes", now.bytes())
                .put("quotaBytes", ports == null ? 0 : quotaBytes.getAsLong())
                .put("port", ports == null ? 0 : ports.port())
                .put("securePort", secure == null ? 0 : secure.port());
    }

    /** Costs the size of the page and the logarithm of the number of children. */
    private static JsonObject page(Znode parent, String prefix, String from, int size, int roomBytes) {
        String start = from.compareTo(prefix) > 0 ? from : prefix;
        List<Znode> found = Stream.concat(
                        Stream.ofNullable(child(parent, start)), parent.children().after(start, size + 1).stream())
                .takeWhile(child -> child.name().startsWith(prefix))
                .toList();
        List<JsonObject> rows =
                found.stream().limit(size).map(child -> row(child, roomBytes)).toList();
        return JsonObject.of(
                "pageItems", rows, "next", found.size() > size ? between(found.get(size - 1), found.get(size)) : "");
    }

    /** No more of the later name than tells it from the earlier. Names sort by their characters, not by their bytes. */
    private static String between(Znode earlier, Znode later) {
        int shared = Arrays.mismatch(earlier.name().toCharArray(), later.name().toCharArray());
        return spell(later.name().substring(0, shared + 1));
    }

    private static JsonObject row(Znode node, int roomBytes) {
        ByteString name = ByteString.copyFromUtf8(node.name());
        return new JsonObject()
                .put("name", Browsing.name(name))
                .put("cut", name.size() > roomBytes)
                .put("kind", kind(node))
                .put("bytes", node.dataLength())
                .put("children", node.children().count());
    }

    private static String kind(Znode node) {
        if (node.owner() == Znode.CONTAINER) return "container";
        return node.owner() == 0 ? "persistent" : node.owner() > 0 ? "ephemeral" : "ttl";
    }

    private static JsonObject describe(Tree now, Znode node) {
        JsonObject json = new JsonObject()
                .put("kind", kind(node))
                .put("stat", stat(node.stat()))
                .put(
                        "acl",
                        node.acl().entries().stream().map(ZnodeRoutes::entry).toList())
                .put("descendants", node.children().descendants())
                .put("subtreeBytes", node.subtreeBytes());
        byte[] data = node.data();
        if (data != null) json.put("value", Browsing.value(UnsafeByteOperations.unsafeWrap(data)));
        if (kind(node).equals("ttl")) json.put("ttlMs", -node.owner());
        Session owner = node.owner() > 0 ? now.sessions().get(node.owner()) : null;
        if (owner != null) {
            json.put(
                    "session",
                    JsonObject.of(
                            "timeoutMs",
                            owner.timeoutMs(),
                            "ephemerals",
                            owner.ephemerals().size()));
        }
        return json;
    }

    private static JsonObject stat(Stat stat) {
        return new JsonObject()
                .put("cZxid", hex(stat.getCzxid()))
                .put("ctime", stat.getCtime())
                .put("mZxid", hex(stat.getMzxid()))
                .put("mtime", stat.getMtime())
                .put("pZxid", hex(stat.getPzxid()))
                .put("cversion", stat.getCversion())
                .put("dataVersion", stat.getVersion())
                .put("aclVersion", stat.getAversion())
                .put("ephemeralOwner", hex(stat.getEphemeralOwner()))
                .put("dataLength", stat.getDataLength())
                .put("numChildren", stat.getNumChildren());
    }

    /** Never a digest's hash, which is enough to guess its password from. */
    private static JsonObject entry(Acl.Entry entry) {
        return JsonObject.of(
                "scheme", entry.identity().scheme(), "id", entry.identity().user(), "permissions", entry.permissions());
    }

    private static String spell(String name) {
        return KeyText.of(ByteString.copyFromUtf8(name));
    }

    private static String hex(long number) {
        return "0x" + Long.toHexString(number);
    }
}
