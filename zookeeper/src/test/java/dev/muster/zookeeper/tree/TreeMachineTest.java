package dev.muster.zookeeper.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.acl.Identity;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Steps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TreeMachineTest {
    private final Driver driver = new Driver();

    @BeforeEach
    void open() {
        driver.open(1);
    }

    private Code create(String path, String data, int flags) {
        return driver.write(1, Op.CREATE, Driver.create(path, data, flags)).code();
    }

    private Code delete(String path, int version) {
        return driver.write(1, Op.DELETE, Body.of(new DeleteRequest(path, version)))
                .code();
    }

    private Code set(String path, String data) {
        return driver.write(1, Op.SET_DATA, Body.of(new SetDataRequest(path, data.getBytes(UTF_8), -1)))
                .code();
    }

    @Test
    void noWriteTakesEffectBehindOneThatWasLost() {
        for (long number : new long[] {1, 2}) {
            assertThat(driver.write(1, 1, number, Op.CREATE, Driver.create("/a", "", 0))
                            .isFenced())
                    .isTrue();
        }
        assertThat(driver.find("/a")).isNull();
    }

    @Test
    void resumingFencesTheEarlierConnectionAndVoidsItsExpiry() {
        create("/lock", "", 1);
        assertThat(driver.resume(1, 2).ousted()).isEqualTo(1);
        assertThat(driver.write(1, 1, 1, Op.CLOSE_SESSION, Body.NONE).code()).isEqualTo(Code.SESSION_MOVED);
        driver.apply(Command.newBuilder().setSession(1).setHolder(1).setExpire(true));
        assertThat(driver.find("/lock")).isNotNull();

        assertThat(driver.apply(Command.newBuilder().setSession(1).setHolder(2).setExpire(true))
                        .ousted())
                .isEqualTo(2);
        assertThat(driver.find("/lock")).isNull();
        assertThat(driver.write(1, 2, 0, Op.CREATE, Driver.create("/a", "", 1)).code())
                .isEqualTo(Code.SESSION_EXPIRED);
    }

    @Test
    void sessionsAreBounded() {
        assertThat(IntStream.rangeClosed(2, 6).mapToObj(id -> driver.open(id).isFenced()))
                .containsExactly(false, false, false, false, true);
    }

    @Test
    void errorsComeInZooKeepersOrder() {
        create("/e", "", 1);
        create("/p", "", 0);
        create("/p/c", "", 0);
        assertThat(create("/none/..", "", 0)).isEqualTo(Code.NO_NODE);
        for (String path : List.of("a", "", "/p/", "//p", "/p/.", "/p/..", "/\u0001", "/\ud83d\ude00")) {
            assertThat(create(path, "", 0)).as(path).isEqualTo(Code.BAD_ARGUMENTS);
        }
        assertThat(create("/...", "", 0)).isEqualTo(Code.OK);
        assertThat(create("/", "", 0)).isEqualTo(Code.NODE_EXISTS);
        assertThat(create("/e/c", "", 0)).isEqualTo(Code.NO_CHILDREN_FOR_EPHEMERALS);
        assertThat(create("/f", "", 7)).isEqualTo(Code.BAD_ARGUMENTS);
        assertThat(delete("/p", 3)).isEqualTo(Code.BAD_VERSION);
        assertThat(delete("/p", 0)).isEqualTo(Code.NOT_EMPTY);
        assertThat(delete("//e", 0)).isEqualTo(Code.NO_NODE);
        assertThat(delete("/zookeeper/quota", 0)).isEqualTo(Code.BAD_ARGUMENTS);
        assertThat(set("/zookeeper/config", "")).isEqualTo(Code.NO_AUTH);
    }

    @Test
    void aWrappedCounterIsWrittenAsZooKeeperWritesIt() {
        for (int counter : new int[] {0, 42, Integer.MAX_VALUE, Integer.MIN_VALUE, -7}) {
            assertThat(Paths.sequential("/n", counter)).isEqualTo(String.format(Locale.ROOT, "/n%010d", counter));
        }
    }

    @Test
    void aFullTreeRefusesGrowthButCanBeCleared() {
        create("/a", "12345", 0);
        driver.quotaBytes = 1;
        assertThat(create("/b", "", 0)).isEqualTo(Code.QUOTA_EXCEEDED);
        assertThat(set("/a", "123456")).isEqualTo(Code.QUOTA_EXCEEDED);
        assertThat(set("/a", "54321")).isEqualTo(Code.OK);
        assertThat(delete("/a", -1)).isEqualTo(Code.OK);
        assertThat(driver.machine.tree().bytes()).isZero();
    }

    @Test
    void aQuotaKeepsItsUsageAndEnforcesItsHardLimit() {
        create("/q", "12", 0);
        create("/zookeeper/quota/q", "", 0);
        create("/zookeeper/quota/q/zookeeper_limits", "count=1,bytes=-1=;byteHardLimit=5", 0);
        create("/zookeeper/quota/q/zookeeper_stats", "", 0);
        assertThat(driver.find("/zookeeper/quota/q/zookeeper_stats").data())
                .asString(UTF_8)
                .isEqualTo("count=1,bytes=2");

        Step beyondSoft = driver.write(1, Op.CREATE, Driver.create("/q/a", "345", 0));
        assertThat(beyondSoft.code()).isEqualTo(Code.OK);
        assertThat(beyondSoft.warning()).contains("/q", "soft");
        assertThat(set("/q/a", "3456")).isEqualTo(Code.QUOTA_EXCEEDED);
        assertThat(create("/quite-another", "123456", 0)).isEqualTo(Code.OK);
        assertThat(driver.find("/zookeeper/quota/q/zookeeper_stats").data())
                .asString(UTF_8)
                .isEqualTo("count=2,bytes=5");

        set("/zookeeper/quota/q/zookeeper_limits", "count=-1,bytes=-1=;byteHardLimit=3");
        assertThat(set("/q/a", "34")).isEqualTo(Code.QUOTA_EXCEEDED);
        assertThat(set("/q/a", "3")).isEqualTo(Code.OK);
    }

    @Test
    void aVeryDeepTreeNeedsNoDeepStack() throws Exception {
        CompletableFuture<Znode> deepest = new CompletableFuture<>();
        Runnable build = () -> deepest.completeAsync(
                () -> {
                    for (int depth = 1; depth <= 1500; depth++) create("/d".repeat(depth), "", depth == 1500 ? 1 : 0);
                    try {
                        return driver.restored().find("/d".repeat(1500));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                Runnable::run);
        new Thread(null, build, "small stack", 160 << 10).start();
        assertThat(deepest.get().owner()).isEqualTo(1);
    }

    @Test
    void restoringABackupEndsTheSessionsAndMovesZxidsAhead() throws IOException {
        create("/lock", "", 1);
        create("/kept", "", 0);
        Driver copy = driver.restored();
        copy.machine.restoredFromBackup(1_800_000_000_000L);

        assertThat(copy.machine.tree().zxid()).isGreaterThan(1L << 56);
        assertThat(copy.machine.tree().sessions()).isEmpty();
        assertThat(copy.find("/").children().all()).map(Znode::name).containsExactly("kept", "zookeeper");
    }

    @Test
    void anImportKeepsStatsAndCountersAndCanBeRepeatedUntilAClientWrites() {
        Stat parent = new Stat(5, (2L << 32) + 6, 70, 80, 3, 2 * 41 - 1, 2, 0, 1, 1, 9);
        Load.Node queue = new Load.Node("/queue", new byte[1], ZooDefs.Ids.OPEN_ACL_UNSAFE, parent, 0);
        Load.Node item = new Load.Node("/queue/n0000000040", null, ZooDefs.Ids.READ_ACL_UNSAFE, new Stat(), 0);
        Load.Node stale = new Load.Node("/stale", null, ZooDefs.Ids.OPEN_ACL_UNSAFE, new Stat(), Load.CONTAINER);
        driver.caller = Caller.NOBODY.with(Identity.SUPER);
        assertThat(driver.write(1, Op.LOAD, new Load(true, 0, List.of(item))).code())
                .isEqualTo(Code.NO_NODE);
        driver.write(1, Op.LOAD, new Load(true, 0, List.of(queue, stale)));
        driver.write(1, Op.LOAD, new Load(true, 0, List.of(queue)));
        driver.write(1, Op.LOAD, new Load(false, 0, List.of(item)));

        assertThat(driver.find("/queue").stat()).isEqualTo(parent);
        assertThat(driver.find("/queue/n0000000040").acl()).isEqualTo(Acl.READABLE);
        assertThat(driver.find("/stale")).isNull();
        assertThat(driver.machine.tree().sweepable()).isEmpty();
        create("/queue/n", "", 2);
        assertThat(driver.find("/queue/n0000000041").czxid()).isGreaterThan(3L << 32);
        assertThat(driver.write(1, Op.LOAD, new Load(true, 0, List.of())).code())
                .isEqualTo(Code.NOT_EMPTY);
    }

    @Test
    void closingASessionWithManyNodesDoesWhatDeletingEachWould() throws IOException {
        create("/a", "", 0);
        create("/a/5x", "", 0);
        for (int i = 0; i < 300; i++) {
            for (String parent : List.of("/", "/a/", "/a/5x/")) create(parent + i, "data", i % 7 == 0 ? 0 : 1);
        }
        Driver oneByOne = driver.restored();
        List<Body> deletes = driver.machine.tree().sessions().get(1L).ephemerals().stream()
                .map(path -> Steps.result(Op.DELETE, Body.of(new DeleteRequest(path, -1))))
                .toList();
        Step deleted = oneByOne.write(1, Op.MULTI, Steps.all(deletes));
        Step closed = driver.write(1, Op.CLOSE_SESSION, Body.NONE);

        assertThat(closed.changes()).hasSize(2 * 3 * 257).isEqualTo(deleted.changes());
        assertThat(closed.tree().bytes()).isEqualTo(deleted.tree().bytes());
        assertThat(closed.tree().ephemerals()).isZero();
        for (String parent : List.of("/", "/a", "/a/5x")) {
            assertThat(driver.find(parent).stat())
                    .isEqualTo(oneByOne.find(parent).stat());
            assertThat(driver.find(parent).subtreeBytes())
                    .isEqualTo(oneByOne.find(parent).subtreeBytes());
            assertThat(driver.find(parent).children().all())
                    .map(Znode::name)
                    .isEqualTo(oneByOne.find(parent).children().all().stream()
                            .map(Znode::name)
                            .toList());
        }
    }
}
