package dev.muster.zookeeper.port;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.PeerSecret;
import dev.muster.consensus.EngineKind;
import dev.muster.consensus.LogStatus;
import dev.muster.fuzz.Fake;
import dev.muster.fuzz.InstantLog;
import dev.muster.fuzz.Machines;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.zookeeper.acl.Identity;
import dev.muster.zookeeper.session.Roster;
import dev.muster.zookeeper.tree.TreeMachine;
import dev.muster.zookeeper.wire.Op;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One connection, from its bytes to the tree. A part is a frame without its length; or, after a leading {@code !}, bytes as
 * they arrive.
 */
class ZooKeeperFuzzTest extends Target {
    private static final PeerSecret SECRET = PeerSecret.random();
    private static final InetSocketAddress CLIENT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    private static final PortOptions OPTIONS = new PortOptions(
            List.of(),
            0,
            null,
            new PortOptions.Timeouts(2000, 4000, 40_000),
            0xfffff,
            10,
            0,
            true,
            Set.copyOf(PortOptions.WORDS),
            new Users(false, Map.of("u", "p"), Identity.digestOf("super:p").id(), null));
    private static final LogStatus STATUS = new LogStatus(
            new NodeId(1),
            null,
            EngineKind.RAFT,
            LogStatus.Role.LEADER,
            new NodeId(1),
            1,
            List.of(),
            new LogStatus.Position(1, 1),
            1,
            false,
            null);

    private static final Object[] ACL = {2, 31, "world", "anyone", 1, "ip", "127.0.0.0/8"};
    private static final byte[] CONNECT = jute(0, 0L, 30_000, 0L, "0123456789abcdef", false);
    private static final byte[] CREATE = request(Op.CREATE, "/a", "data", ACL, 0);
    private static final byte[] SUPER = request(Op.AUTH, 0, "digest", "super:p");
    private static final byte[] LOAD =
            request(Op.LOAD, true, 9L, 1, "/copy", "d", ACL, 0, 5L, 2L, 3L, 4L, 5L, 1, 1, 1, 0L, 1, 1, 3L);

    static Stream<byte[]> seeds() {
        Stream<byte[]> requests = Stream.of(
                request(Op.CREATE_2, "/a/b-", "", new Object[] {1, 31, "auth", ""}, 3),
                request(Op.CREATE_2, "/a/b-", -1, new Object[] {1, 31, "digest", "u:h"}, 3),
                request(Op.CREATE_CONTAINER, "/a/c", "", ACL, 4),
                request(Op.CREATE_TTL, "/a/t", "", ACL, 6, 1000L),
                request(Op.DELETE, "/a", -1),
                request(Op.EXISTS, "/a", true),
                request(Op.GET_DATA, "/a", true),
                request(Op.SET_DATA, "/a", "new", 0),
                request(Op.GET_ACL, "/a"),
                request(Op.SET_ACL, "/a", new Object[] {1, 1, "ip", "::1/64"}, 0),
                request(Op.GET_CHILDREN, "/", true),
                request(Op.GET_CHILDREN_2, "/", true),
                request(Op.SYNC, "/"),
                request(Op.PING),
                request(Op.CHECK, "/a", 0),
                request(
                        Op.MULTI,
                        step(Op.CHECK),
                        "/a",
                        0,
                        step(Op.CREATE),
                        "/b",
                        "",
                        ACL,
                        1,
                        step(Op.SET_DATA),
                        "/b",
                        "x",
                        -1,
                        step(Op.DELETE),
                        "/a",
                        -1,
                        -1,
                        true,
                        -1),
                request(Op.MULTI_READ, step(Op.GET_DATA), "/a", false, step(Op.GET_CHILDREN), "/", false, -1, true, -1),
                request(Op.RECONFIG, "", "", "", 0L),
                request(Op.CHECK_WATCHES, "/a", 3),
                request(Op.REMOVE_WATCHES, "/a", 2),
                request(Op.AUTH, 0, "digest", "u:p"),
                request(Op.AUTH, 0, "muster", "proof"),
                request(Op.SET_WATCHES, 0L, 1, "/a", 1, "/b", 1, "/"),
                request(Op.SET_WATCHES_2, 9L, 1, "/a", 0, -1, 1, "/a", 1, "/"),
                request(Op.GET_EPHEMERALS, "/"),
                request(Op.GET_ALL_CHILDREN_NUMBER, "/"),
                request(Op.ADD_WATCH, "/", 1),
                request(Op.WHO_AM_I),
                request(Op.CLOSE_SESSION));
        Stream<List<byte[]>> stories = Stream.of(
                List.of(CONNECT, SUPER, LOAD, CREATE),
                List.of(CONNECT, request(Op.SASL, ""), request(Op.SASL, "username=\"u\",nc=00000001,response=0")),
                List.of(
                        CONNECT,
                        request(Op.CREATE, "/zookeeper/quota/a", "", ACL, 0),
                        request(
                                Op.CREATE,
                                "/zookeeper/quota/a/zookeeper_limits",
                                "count=1,bytes=9=;countHardLimit=1;byteHardLimit=9",
                                ACL,
                                0),
                        request(Op.CREATE, "/zookeeper/quota/a/zookeeper_stats", "count=0,bytes=0", ACL, 0),
                        CREATE,
                        request(Op.CREATE, "/a/b", "", ACL, 0)),
                List.of(Parts.bytes("!" + Parts.text(jute(Parts.text(CONNECT), Parts.text(CREATE))))));
        return Stream.concat(
                Stream.concat(
                                requests.map(
                                        request -> List.of(CONNECT, CREATE, request, request(Op.DELETE, "/a", -1))),
                                stories)
                        .map(Parts::join),
                PortOptions.WORDS.stream().map(word -> Parts.of("!" + word)));
    }

    @Test
    void theSeedsReachTheTree() throws Exception {
        TreeMachine machine = serve(Parts.join(List.of(CONNECT, SUPER, LOAD, CREATE)));

        assertThat(List.of("/copy", "/a"))
                .allMatch(path -> machine.tree().root().find(path) != null);
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> serve(input));
    }

    private static TreeMachine serve(byte[] input) throws Exception {
        TreeMachine machine = new TreeMachine();
        Shared shared = new Shared(OPTIONS, () -> 1 << 20, new InstantLog(), machine, new Roster(() -> STATUS), SECRET);
        Queue<Handler<?>> tasks = new ArrayDeque<>();
        Loop loop = new Loop(shared, new FourLetterWords(shared, "", () -> CompletableFuture.completedFuture(0L)));
        loop.init(
                Fake.of(Vertx.class, (setPeriodic, arguments) -> 0L),
                Fake.of(Context.class, (runOnContext, arguments) -> tasks.add((Handler<?>) arguments[0])));
        loop.start();

        EmbeddedChannel channel = new EmbeddedChannel(new ChannelInboundHandlerAdapter());
        Connection connection = new Connection(loop, channel.pipeline().firstContext(), CLIENT, null);
        shared.admit(CLIENT.getAddress());
        loop.connections().add(connection);
        channel.pipeline().addFirst(connection);
        for (byte[] bytes : Parts.split(input)) {
            if (!channel.isOpen()) break;
            String part = Parts.text(bytes);
            channel.writeInbound(
                    Unpooled.wrappedBuffer(part.startsWith("!") ? Parts.bytes(part.substring(1)) : jute(part)));
            while (!tasks.isEmpty()) tasks.remove().handle(null);
        }
        channel.finishAndReleaseAll();

        for (Budget budget : List.of(shared.requests, shared.largeReplies, shared.backlog, shared.watches)) {
            if (!budget.hasRoom(budget.limit())) throw new AssertionError("a closed connection still holds memory");
        }
        Machines.requireRestorable(machine);
        return machine;
    }

    private static byte[] request(int op, Object... fields) {
        return jute(1, op, fields);
    }

    private static Object[] step(int op) {
        return new Object[] {op, false, -1};
    }

    private static byte[] jute(Object... fields) {
        Buffer out = Buffer.buffer();
        for (Object field : fields) {
            if (field instanceof Integer number) out.appendInt(number);
            else if (field instanceof Long number) out.appendLong(number);
            else if (field instanceof Boolean flag) out.appendByte((byte) (flag ? 1 : 0));
            else if (field instanceof String text) out.appendInt(text.length()).appendBytes(Parts.bytes(text));
            else out.appendBytes(jute((Object[]) field));
        }
        return out.getBytes();
    }
}
