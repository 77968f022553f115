package dev.muster.acceptance.zookeeper;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.AddWatchRequest;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.CheckWatchesRequest;
import org.apache.zookeeper.proto.Create2Response;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateResponse;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetAllChildrenNumberRequest;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetEphemeralsRequest;
import org.apache.zookeeper.proto.MultiHeader;
import org.apache.zookeeper.proto.RemoveWatchesRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetWatches2;

/** Requests about a few paths under one root, so that they often meet. */
final class RandomRequests {
    private static final List<String> NAMES = List.of("a", "b", "数据");
    private static final long TTL_MS = 3_600_000;
    private static final List<List<ACL>> ACLS = List.of(
            Ids.READ_ACL_UNSAFE,
            Ids.CREATOR_ALL_ACL,
            List.of(),
            List.of(new ACL(Perms.ALL & ~Perms.READ, Ids.ANYONE_ID_UNSAFE)),
            List.of(new ACL(Perms.ALL & ~Perms.ADMIN, Ids.ANYONE_ID_UNSAFE), new ACL(Perms.ALL, Ids.AUTH_IDS)),
            List.of(new ACL(Perms.ALL, Ids.ANYONE_ID_UNSAFE), new ACL(Perms.ALL, Ids.ANYONE_ID_UNSAFE)),
            List.of(new ACL(Perms.ALL, new Id("ip", "127.0.0.0/8"))),
            List.of(new ACL(Perms.ALL, new Id("ip", "127.0.0.9")), new ACL(Perms.ADMIN, Ids.ANYONE_ID_UNSAFE)),
            List.of(new ACL(Perms.ALL, new Id("digest", "no-hash"))),
            List.of(new ACL(Perms.ALL, new Id("unknown", "scheme"))));

    private final Random random;
    private final String root;
    private final List<String> created = new ArrayList<>();

    RandomRequests(Random random, String root) {
        this.random = random;
        this.root = root;
    }

    /** Makes sequential nodes, whose names only the server knows, the subject of later requests. */
    void learn(Wire.Reply reply) {
        for (Record record : reply.body()) {
            if (record instanceof CreateResponse made) created.add(made.getPath());
            if (record instanceof Create2Response made) created.add(made.getPath());
        }
    }

    /** A few to send at once. None follows a setACL, since ZooKeeper may judge that one by the old ACL. */
    List<Request> burst() {
        List<Request> burst = new ArrayList<>();
        do {
            burst.add(next());
        } while (random.nextBoolean() && burst.get(burst.size() - 1).op() != OpCode.setACL);
        return burst;
    }

    private Request next() {
        return switch (random.nextInt(24)) {
            case 0, 1, 2, 3, 4, 5, 6, 7 -> write();
            case 8, 9 -> multi(OpCode.multi, () -> random.nextInt(5) == 0 ? check() : write());
            case 10 -> multi(OpCode.multiRead, () -> read(false));
            case 11, 12, 13 -> read(random.nextBoolean());
            case 14, 15 -> Request.of(OpCode.exists, new ExistsRequest(path(), random.nextBoolean()));
            case 16 -> Request.of(OpCode.getChildren2, new GetChildren2Request(pathOrRoot(), random.nextBoolean()));
            case 17 -> Request.of(OpCode.getACL, new GetACLRequest(path()));
            case 18 -> Request.of(OpCode.setACL, new SetACLRequest(path(), acl(2), version()));
            case 19 -> Request.of(OpCode.addWatch, new AddWatchRequest(pathOrRoot(), random.nextInt(2)));
            case 20 -> Request.of(OpCode.checkWatches, new CheckWatchesRequest(path(), 1 + random.nextInt(5)));
            case 21 -> Request.of(OpCode.removeWatches, new RemoveWatchesRequest(path(), 1 + random.nextInt(5)));
            case 22 -> Request.of(OpCode.getAllChildrenNumber, new GetAllChildrenNumberRequest(pathOrRoot()));
            default ->
                random.nextInt(4) == 0
                        ? Request.of(OpCode.whoAmI)
                        : Request.of(OpCode.getEphemerals, new GetEphemeralsRequest(pathOrRoot()));
        };
    }

    /** As a client sends after it has been away since that zxid. */
    Request setWatches(long zxid) {
        return Request.of(OpCode.setWatches2, new SetWatches2(zxid, paths(), paths(), paths(), paths(), paths()));
    }

    private Request write() {
        return switch (random.nextInt(7)) {
            case 0, 1, 2 -> create();
            case 3, 4 -> Request.of(OpCode.delete, new DeleteRequest(path(), version()));
            default -> Request.of(OpCode.setData, new SetDataRequest(path(), data(), version()));
        };
    }

    private Request create() {
        CreateMode mode = random.nextBoolean() ? CreateMode.PERSISTENT : pick(List.of(CreateMode.values()));
        String path = named() + (mode.isSequential() && random.nextInt(4) == 0 ? "/" : "");
        if (mode.isTTL())
            return Request.of(OpCode.createTTL, new CreateTTLRequest(path, data(), acl(6), mode.toFlag(), TTL_MS));
        int op = mode.isContainer() ? OpCode.createContainer : pick(List.of(OpCode.create, OpCode.create2));
        return Request.of(op, new CreateRequest(path, data(), acl(6), mode.toFlag()));
    }

    private Request check() {
        return Request.of(OpCode.check, new CheckVersionRequest(path(), version()));
    }

    private Request read(boolean watch) {
        return random.nextBoolean()
                ? Request.of(OpCode.getData, new GetDataRequest(path(), watch))
                : Request.of(OpCode.getChildren, new GetChildrenRequest(pathOrRoot(), watch));
    }

    private Request multi(int op, Supplier<Request> steps) {
        List<Record> body = new ArrayList<>();
        for (int left = random.nextInt(4); left > 0; left--) {
            Request step = steps.get();
            body.add(new MultiHeader(step.op(), false, -1));
            body.addAll(step.body());
        }
        body.add(new MultiHeader(-1, true, -1));
        return new Request(op, body);
    }

    private List<String> paths() {
        return Stream.generate(this::path).limit(random.nextInt(3)).distinct().toList();
    }

    private String pathOrRoot() {
        return random.nextInt(4) == 0 ? root : path();
    }

    private String path() {
        if (created.isEmpty() || random.nextBoolean()) return named();
        return pick(created.subList(Math.max(0, created.size() - 10), created.size()));
    }

    private String named() {
        var path = new StringBuilder(root);
        for (int depth = pick(List.of(1, 1, 2, 2, 3)); depth > 0; depth--)
            path.append('/').append(pick(NAMES));
        return path.toString();
    }

    private List<ACL> acl(int oneUnusualIn) {
        return random.nextInt(oneUnusualIn) == 0 ? pick(ACLS) : Ids.OPEN_ACL_UNSAFE;
    }

    private int version() {
        return Math.max(-1, random.nextInt(9) - 6);
    }

    private byte[] data() {
        if (random.nextInt(6) == 0) return null;
        byte[] data = new byte[random.nextInt(4)];
        random.nextBytes(data);
        return data;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
