package dev.muster.zookeeper.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Steps;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.AddWatchRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.ExistsResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetWatches;
import org.apache.zookeeper.proto.SyncRequest;
import org.apache.zookeeper.proto.WatcherEvent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ProtocolTest {
    private static final int EVENT = -1;

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder, TestServer.OPEN);
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    private static CreateRequest create(String path, int bytes, int flags) {
        return new CreateRequest(path, new byte[bytes], ZooDefs.Ids.OPEN_ACL_UNSAFE, flags);
    }

    private static RawClient sessionWith(String path, int bytes, int flags) throws IOException {
        RawClient client = server.session();
        assertThat(client.send(0, Op.CREATE, create(path, bytes, flags)).reply().code())
                .isZero();
        return client;
    }

    @Test
    void aPipelinedReadSeesTheWriteBeforeItAndNotTheNext() throws IOException {
        RawClient client = sessionWith("/pipe", 0, 0);
        int rounds = 1200;
        for (int i = 0; i < rounds; i++) {
            client.send(3 * i, Op.SET_DATA, new SetDataRequest("/pipe", null, i))
                    .send(3 * i + 1, Op.SYNC, new SyncRequest("/"))
                    .send(3 * i + 2, Op.EXISTS, new ExistsRequest("/pipe", true));
        }
        for (int i = 0; i < rounds; i++) {
            if (i > 0) assertThat(client.reply().xid()).isEqualTo(EVENT);
            assertThat(client.reply())
                    .matches(reply -> reply.code() == 0)
                    .extracting(RawClient.Reply::xid)
                    .isEqualTo(3 * i);
            assertThat(client.reply().xid()).isEqualTo(3 * i + 1);
            assertThat(client.reply().body().read(new Stat()).getVersion()).isEqualTo(i + 1);
        }
    }

    @Test
    void anEventComesBeforeAnyReplyThatShowsItsChange() throws IOException {
        RawClient writer = sessionWith("/race", 0, 0);
        RawClient reader = server.session();
        for (int version = 0; version < 200; version++) {
            reader.send(1, Op.EXISTS, new ExistsRequest("/race", true)).reply();
            writer.send(1, Op.SET_DATA, new SetDataRequest("/race", null, version))
                    .flush();
            ExistsRequest look = new ExistsRequest("/race", false);
            RawClient.Reply next = reader.send(2, Op.EXISTS, look).reply();
            while (next.xid() != EVENT) {
                assertThat(next.body().read(new Stat()).getVersion()).isEqualTo(version);
                next = reader.send(2, Op.EXISTS, look).reply();
            }
            assertThat(reader.reply().body().read(new Stat()).getVersion()).isEqualTo(version + 1);
            assertThat(writer.reply().zxid()).isEqualTo(next.zxid());
        }
    }

    @Test
    void aResumedSessionKeepsItsNodesAndGetsTheEventsThatItMissed() throws IOException {
        RawClient first = sessionWith("/mine", 0, 1);
        long seen = first.send(-2, Op.PING, Body.NONE).reply().zxid();
        sessionWith("/appeared", 0, 0);

        RawClient second = server.socket();
        assertThat(second.connect(seen, 60_000, first.granted.getSessionId(), first.granted.getPasswd()))
                .isEqualTo(first.granted);
        assertThat(first.isClosedByServer()).isTrue();
        second.send(
                -8,
                Op.SET_WATCHES,
                new SetWatches(seen, List.of("/mine", "/vanished"), List.of("/appeared"), List.of("/")));
        for (WatcherEvent event : List.of(
                new WatcherEvent(2, 3, "/vanished"),
                new WatcherEvent(1, 3, "/appeared"),
                new WatcherEvent(4, 3, "/"))) {
            assertThat(second.reply().body().read(new WatcherEvent())).isEqualTo(event);
        }
        assertThat(second.reply().xid()).isEqualTo(-8);
        assertThat(second.send(1, Op.DELETE, new DeleteRequest("/mine", -1))
                        .reply()
                        .body()
                        .read(new WatcherEvent()))
                .isEqualTo(new WatcherEvent(2, 3, "/mine"));
    }

    @Test
    void aSessionLivesOnPingsAndExpiresWithoutThem() throws Exception {
        RawClient pinging = server.socket();
        pinging.connect(0, 4000, 0, new byte[16]);
        RawClient silent = server.socket();
        ConnectResponse granted = silent.connect(0, 4500, 0, new byte[16]);
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            pinging.send(-2, Op.PING, Body.NONE).reply();
            return !server.machine.tree().sessions().containsKey(granted.getSessionId());
        });
        assertThat(silent.isClosedByServer()).isTrue();
        assertThat(server.socket()
                        .connect(0, 4000, granted.getSessionId(), granted.getPasswd())
                        .getTimeOut())
                .isZero();
        assertThat(pinging.send(1, Op.CREATE, create("/alive", 0, 1)).reply().code())
                .isZero();
    }

    @Test
    void aClientOfAnotherClusterIsToldThatItsSessionHasExpired() throws IOException {
        RawClient client = server.socket();
        assertThat(client.connect(7L << 32, 10_000, 0x1000a2b3c4d0001L, new byte[16]))
                .isEqualTo(new ConnectResponse(0, 0, 0, new byte[16], false));
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(server.socket().connect(7L << 32, 1, 0, new byte[16]).getTimeOut())
                .isEqualTo(500);
    }

    @Test
    void aWrongPasswordDoesNotDisturbTheSession() throws IOException {
        RawClient owner = server.session();
        assertThat(server.socket()
                        .connect(0, 10_000, owner.granted.getSessionId(), new byte[16])
                        .getSessionId())
                .isZero();
        assertThat(owner.send(1, Op.CREATE, create("/undisturbed", 0, 0))
                        .reply()
                        .code())
                .isZero();
    }

    @Test
    void aSlowReaderGetsEveryReplyAndHoldsUpNobody() throws IOException {
        RawClient slow = sessionWith("/large", 1_000_000, 0);
        slow.send(0, Op.SET_DATA, new SetDataRequest("/large", new byte[900_000], -1));
        for (int xid = 1; xid <= 100; xid++) slow.send(xid, Op.GET_DATA, new GetDataRequest("/large", false));
        slow.flush();
        for (int i = 0; i < 2; i++) sessionWith("/meanwhile" + i, 0, 0);
        assertThat(slow.reply().xid()).isZero();
        for (int xid = 1; xid <= 100; xid++) {
            RawClient.Reply reply = slow.reply();
            assertThat(reply.xid()).isEqualTo(xid);
            assertThat(reply.body().read(new GetDataResponse()).getData().length)
                    .isEqualTo(900_000);
        }
    }

    @Test
    void aLongListIsTheSameWhenAskedAgainAndShowsEachChange() throws IOException {
        RawClient client = sessionWith("/wide", 0, 0);
        for (int i = 100; i < 200; i++) {
            client.send(1, Op.CREATE, create("/wide/" + i + "\u4e2d".repeat(i / 10), 0, 0))
                    .send(2, Op.GET_CHILDREN, new GetChildrenRequest("/wide", false))
                    .send(3, Op.GET_CHILDREN_2, new GetChildrenRequest("/wide", false));
        }
        List<String> names = new ArrayList<>();
        for (int i = 100; i < 200; i++) {
            names.add(i + "\u4e2d".repeat(i / 10));
            assertThat(client.reply().code()).isZero();
            assertThat(client.reply().body().read(new GetChildrenResponse()).getChildren())
                    .isEqualTo(names);
            GetChildren2Response again = client.reply().body().read(new GetChildren2Response());
            assertThat(again.getChildren())
                    .isEqualTo(names)
                    .hasSize(again.getStat().getNumChildren());
        }
    }

    @Test
    void aReplyThatIsTooLargeClosesTheConnection() throws IOException {
        RawClient client = sessionWith("/repeated", 1_000_000, 0);
        Body step = Steps.result(Op.GET_DATA, Body.of(new GetDataRequest("/repeated", false)));
        assertThat(client.send(1, Op.MULTI_READ, Steps.all(Collections.nCopies(10_000, step)))
                        .isClosedByServer())
                .isTrue();
    }

    @Test
    void badRequestsGetAnErrorOrAClosedConnection() throws IOException {
        RawClient client = server.session();
        Body hugeLength = out -> out.writeInt(Integer.MAX_VALUE, "");
        assertThat(client.send(1, Op.GET_DATA, hugeLength).reply().code()).isEqualTo(-5);
        assertThat(client.send(2, Op.CREATE, hugeLength).reply().code()).isEqualTo(-5);
        assertThat(client.send(3, Op.RECONFIG, Body.NONE).reply().code()).isEqualTo(-123);
        assertThat(client.send(4, Op.LOAD, new Load(true, 0, List.of())).reply().code())
                .isEqualTo(-102);
        assertThat(client.send(5, 77, Body.NONE).reply().code()).isEqualTo(-6);
        assertThat(client.isClosedByServer()).isTrue();

        for (int length : new int[] {-1, 1 << 20}) {
            RawClient other = server.session();
            new DataOutputStream(other.socket.getOutputStream()).writeInt(length);
            assertThat(other.isClosedByServer()).isTrue();
        }
    }

    private static List<String> fill(RawClient client, String parent, int flags) throws IOException {
        List<String> names = new ArrayList<>();
        for (int multi = 0; multi < 4; multi++) {
            List<Body> creates = new ArrayList<>();
            for (int i = 0; i < 5000; i++) {
                names.add("\u4e2d-a-child-of-many-" + (100_000 + names.size()));
                creates.add(Steps.result(
                        Op.CREATE, Body.of(create(parent + "/" + names.get(names.size() - 1), 0, flags))));
            }
            assertThat(client.send(1, Op.MULTI, Steps.all(creates)).reply().code())
                    .isZero();
        }
        return names;
    }

    @Test
    void repliesThatLeaveInPartsArriveWholeAndInOrder() throws IOException {
        RawClient client = sessionWith("/parts", 300_000, 0);
        List<String> names = fill(client, "/parts", 0);
        GetChildrenRequest request = new GetChildrenRequest("/parts", false);
        client.send(2, Op.GET_CHILDREN_2, request)
                .send(
                        3,
                        Op.MULTI_READ,
                        Steps.all(List.of(
                                Steps.result(Op.GET_DATA, Body.of(request)),
                                Steps.result(Op.GET_DATA, Body.of(new GetDataRequest("/absent", false))),
                                Steps.result(Op.GET_CHILDREN, Body.of(request)))))
                .send(4, Op.PING, Body.NONE);

        GetChildren2Response list = client.reply().body().read(new GetChildren2Response());
        assertThat(list.getChildren()).isEqualTo(names);
        assertThat(list.getStat().getNumChildren()).isEqualTo(names.size());
        JuteInput steps = client.reply().body();
        assertThat(Steps.next(steps)).isEqualTo(Op.GET_DATA);
        assertThat(steps.read(new GetDataResponse()).getData().length).isEqualTo(300_000);
        assertThat(Steps.next(steps)).isEqualTo(-1);
        assertThat(steps.readInt("code")).isEqualTo(-101);
        assertThat(Steps.next(steps)).isEqualTo(Op.GET_CHILDREN);
        assertThat(steps.read(new GetChildrenResponse()).getChildren()).isEqualTo(names);
        assertThat(Steps.next(steps)).isEqualTo(Steps.END);
        assertThat(steps.hasMore()).isFalse();
        assertThat(client.reply().xid()).isEqualTo(4);
    }

    @Test
    void allEventsOfALargeStepComeBeforeAnyReplyThatShowsIt() throws IOException {
        RawClient watcher = sessionWith("/crowd", 0, 0);
        RawClient owner = server.session();
        int nodes = fill(owner, "/crowd", 1).size();
        watcher.send(1, Op.ADD_WATCH, new AddWatchRequest("/crowd", 1)).reply();
        owner.send(2, Op.CLOSE_SESSION, Body.NONE).flush();
        int events = 0;
        for (int left = nodes; left > 0; ) {
            RawClient.Reply reply = watcher.send(2, Op.EXISTS, new ExistsRequest("/crowd", false))
                    .reply();
            for (; reply.xid() == -1; reply = watcher.reply()) events++;
            left = reply.body().read(new ExistsResponse()).getStat().getNumChildren();
            assertThat(events).isEqualTo(nodes - left);
        }
        assertThat(owner.reply().xid()).isEqualTo(2);
    }
}
