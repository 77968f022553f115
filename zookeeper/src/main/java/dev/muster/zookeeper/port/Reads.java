package dev.muster.zookeeper.port;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.tree.Change;
import dev.muster.zookeeper.tree.Paths;
import dev.muster.zookeeper.tree.Session;
import dev.muster.zookeeper.tree.Tree;
import dev.muster.zookeeper.tree.Znode;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Refusal;
import dev.muster.zookeeper.wire.Steps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.data.ClientInfo;
import org.apache.zookeeper.proto.AddWatchRequest;
import org.apache.zookeeper.proto.CheckWatchesRequest;
import org.apache.zookeeper.proto.ErrorResponse;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.ExistsResponse;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetAllChildrenNumberRequest;
import org.apache.zookeeper.proto.GetAllChildrenNumberResponse;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.GetEphemeralsRequest;
import org.apache.zookeeper.proto.GetEphemeralsResponse;
import org.apache.zookeeper.proto.SetWatches;
import org.apache.zookeeper.proto.SetWatches2;
import org.apache.zookeeper.proto.SyncRequest;
import org.apache.zookeeper.proto.SyncResponse;
import org.apache.zookeeper.proto.WhoAmIResponse;
import org.jspecify.annotations.Nullable;

/** Answers one connection's requests that change nothing but its watches. */
final class Reads {
    /** The kinds of watch, by the type that a request to check or remove them names. */
    private static final List<Integer> KINDS_BY_TYPE =
            List.of(Watches.CHILDREN, Watches.DATA, Watches.ANY, Watches.PERSISTENT, Watches.RECURSIVE);
    /** What ZooKeeper puts in an event that is made up on reconnecting. */
    private static final long NO_ZXID = -1;

    private static final int STAT_BYTES = 68;

    private final long session;
    private final Watches watches;
    private final Watcher watcher;
    private final Listings listings;

    Reads(long session, Watches watches, Watcher watcher, Listings listings) {
        this.listings = listings;
        this.session = session;
        this.watches = watches;
        this.watcher = watcher;
    }

    /** Lists of children are made only when the reply is encoded, so a reply that has to wait is small. */
    Body answer(int op, JuteInput in, Tree tree, Caller caller) throws IOException {
        Znode root = tree.root();
        return switch (op) {
            case Op.PING -> Body.NONE;
            case Op.GET_DATA -> data(in.read(new GetDataRequest()), root, caller);
            case Op.EXISTS -> exists(in.read(new ExistsRequest()), root, caller);
            case Op.GET_CHILDREN, Op.GET_CHILDREN_2 -> children(op, in.read(new GetChildrenRequest()), root, caller);
            case Op.GET_ACL ->
                acl(root.require(JuteInput.given(in.read(new GetACLRequest()).getPath())), caller);
            case Op.GET_ALL_CHILDREN_NUMBER ->
                Body.of(new GetAllChildrenNumberResponse(readable(
                                root, in.read(new GetAllChildrenNumberRequest()).getPath(), caller)
                        .children()
                        .descendants()));
            case Op.MULTI_READ -> multiRead(in, root, caller);
            case Op.GET_EPHEMERALS ->
                ephemerals(in.read(new GetEphemeralsRequest()).getPrefixPath(), tree);
            case Op.SYNC -> Body.of(new SyncResponse(in.read(new SyncRequest()).getPath()));
            case Op.WHO_AM_I ->
                Body.of(new WhoAmIResponse(caller.identities().stream()
                        .map(identity -> new ClientInfo(identity.scheme(), identity.user()))
                        .toList()));
            case Op.ADD_WATCH -> addWatch(in.read(new AddWatchRequest()));
            case Op.CHECK_WATCHES, Op.REMOVE_WATCHES -> findWatches(op, in.read(new CheckWatchesRequest()));
            case Op.SET_WATCHES -> {
                SetWatches old = in.read(new SetWatches());
                yield restore(
                        new SetWatches2(
                                old.getRelativeZxid(),
                                old.getDataWatches(),
                                old.getExistWatches(),
                                old.getChildWatches(),
                                null,
                                null),
                        root);
            }
            case Op.SET_WATCHES_2 -> restore(in.read(new SetWatches2()), root);
            case Op.RECONFIG -> throw new Refusal(Code.RECONFIG_DISABLED);
            default -> throw new Refusal(Code.UNIMPLEMENTED);
        };
    }

    private static Znode readable(Znode root, @Nullable String path, Caller caller) throws Refusal {
        Znode node = root.require(JuteInput.given(path));
        node.acl().require(caller, Acl.READ);
        return node;
    }

    private Body data(GetDataRequest request, Znode root, Caller caller) throws Refusal {
        Znode node = readable(root, request.getPath(), caller);
        if (request.getWatch()) watches.add(watcher, request.getPath(), Watches.DATA);
        return data(node);
    }

    private static Body data(Znode node) {
        return Body.of(new GetDataResponse(node.data(), node.stat()));
    }

    private Body exists(ExistsRequest request, Znode root, Caller caller) throws Refusal {
        String path = JuteInput.given(request.getPath());
        if (path.indexOf('\0') >= 0) throw new Refusal(Code.BAD_ARGUMENTS);
        Znode node = root.find(path);
        if (node != null) node.acl().require(caller, Acl.READ);
        if (request.getWatch()) watches.add(watcher, path, Watches.DATA);
        if (node == null) throw new Refusal(Code.NO_NODE);
        return Body.of(new ExistsResponse(node.stat()));
    }

    private Body children(int op, GetChildrenRequest request, Znode root, Caller caller) throws Refusal {
        Znode node = readable(root, request.getPath(), caller);
        if (request.getWatch()) watches.add(watcher, request.getPath(), Watches.CHILDREN);
        Parts list = listings.of(node.children());
        return op == Op.GET_CHILDREN ? list : Parts.joining(List.of(list, Parts.of(Body.of(node.stat()), STAT_BYTES)));
    }

    private static Body acl(Znode node, Caller caller) throws Refusal {
        node.acl().require(caller, Acl.READ | Acl.ADMIN);
        boolean withHashes = node.acl().allows(caller, Acl.ADMIN);
        return out -> out.write(new GetACLResponse(node.acl().toWire(withHashes), node.stat()));
    }

    /** Each step fails alone, and none sets a watch. */
    private Body multiRead(JuteInput in, Znode root, Caller caller) throws IOException {
        List<Parts> results = new ArrayList<>();
        long bytes = 0;
        for (int op = Steps.next(in); op != Steps.END; op = Steps.next(in)) {
            if (op != Op.GET_DATA && op != Op.GET_CHILDREN) throw new Refusal(Code.MARSHALLING);
            String path = in.read(new GetDataRequest()).getPath();
            // What no reply can hold closes the connection, so the remaining steps need no answer.
            if (bytes > Outbox.MAX_REPLY_BYTES) continue;
            Parts result = step(op, path, root, caller);
            results.add(result);
            bytes += result.bytes();
        }
        results.add(Parts.of(Steps.LAST, Steps.HEADER_BYTES));
        return Parts.joining(results);
    }

    private Parts step(int op, @Nullable String path, Znode root, Caller caller) {
        try {
            Znode node = readable(root, path, caller);
            if (op == Op.GET_DATA)
                return Parts.of(
                        Steps.result(op, data(node)),
                        (long) Steps.HEADER_BYTES + Integer.BYTES + node.dataLength() + STAT_BYTES);
            return Parts.joining(
                    List.of(Parts.of(Steps.result(op, Body.NONE), Steps.HEADER_BYTES), listings.of(node.children())));
        } catch (Refusal refusal) {
            return Parts.of(Steps.error(Refusal.codeOf(refusal)), Steps.HEADER_BYTES + Integer.BYTES);
        }
    }

    private Body ephemerals(@Nullable String prefix, Tree tree) throws Refusal {
        Session own = tree.sessions().get(session);
        if (own == null) throw new Refusal(Code.SESSION_EXPIRED);
        String start = prefix == null || prefix.isBlank() || prefix.strip().equals(Paths.ROOT) ? Paths.ROOT : prefix;
        return out -> out.write(new GetEphemeralsResponse(own.ephemerals().tailSet(start, true).stream()
                .takeWhile(path -> path.startsWith(start))
                .toList()));
    }

    private Body addWatch(AddWatchRequest request) throws Refusal {
        if (request.getMode() != 0 && request.getMode() != 1) throw new Refusal(Code.MARSHALLING);
        watches.add(
                watcher,
                JuteInput.given(request.getPath()),
                request.getMode() == 0 ? Watches.PERSISTENT : Watches.RECURSIVE);
        return Body.of(new ErrorResponse(0));
    }

    /** The requests to check and to remove have the same fields. */
    private Body findWatches(int op, CheckWatchesRequest request) throws Refusal {
        if (request.getType() < 1 || request.getType() > KINDS_BY_TYPE.size()) throw new Refusal(Code.MARSHALLING);
        int kinds = KINDS_BY_TYPE.get(request.getType() - 1);
        String path = JuteInput.given(request.getPath());
        if (!watches.has(watcher, path, kinds)) throw new Refusal(Code.NO_WATCHER);
        if (op == Op.REMOVE_WATCHES) watches.remove(watcher, path, kinds);
        return Body.NONE;
    }

    /** Sets a reconnected client's watches again, or fires those whose znode has changed since the last zxid that it saw. */
    private Body restore(SetWatches2 request, Znode root) throws Refusal {
        long seen = request.getRelativeZxid();
        for (String path : paths(request.getDataWatches())) {
            Znode node = root.find(path);
            if (node == null || node.mzxid() > seen) missed(Change.Type.DATA, path, node);
            else watches.add(watcher, path, Watches.DATA);
        }
        for (String path : paths(request.getExistWatches())) {
            Znode node = root.find(path);
            if (node != null) missed(Change.Type.CREATED, path, node);
            else watches.add(watcher, path, Watches.DATA);
        }
        for (String path : paths(request.getChildWatches())) {
            Znode node = root.find(path);
            if (node == null || node.pzxid() > seen) missed(Change.Type.CHILDREN, path, node);
            else watches.add(watcher, path, Watches.CHILDREN);
        }
        for (String path : paths(request.getPersistentWatches())) watches.add(watcher, path, Watches.PERSISTENT);
        for (String path : paths(request.getPersistentRecursiveWatches()))
            watches.add(watcher, path, Watches.RECURSIVE);
        return Body.NONE;
    }

    private void missed(Change.Type type, String path, @Nullable Znode node) {
        Change change =
                node == null ? new Change(Change.Type.DELETED, path, Acl.OPEN) : new Change(type, path, node.acl());
        watcher.tell(new Watcher.Event(change, NO_ZXID));
    }

    private static List<String> paths(@Nullable List<String> given) throws Refusal {
        if (given == null) return List.of();
        for (String path : given) JuteInput.given(path);
        return given;
    }
}
