package dev.muster.zookeeper.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.EngineKind;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.tree.Driver;
import dev.muster.zookeeper.tree.Paths;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Op;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.junit.jupiter.api.Test;

class KeeperTest {
    private final Driver driver = new Driver();
    private final FakeLog log = new FakeLog();
    private final List<LogStatus.Member> members = new ArrayList<>();
    private final Keeper keeper = new Keeper(
            log,
            driver.machine,
            new Roster(() -> new LogStatus(
                    new NodeId(1),
                    null,
                    EngineKind.RAFT,
                    LogStatus.Role.LEADER,
                    null,
                    1,
                    members,
                    new LogStatus.Position(1, 1),
                    0,
                    false,
                    null)),
            1000);
    private long nowNanos = System.nanoTime();

    private final class FakeLog implements CoordinationLog {
        long epoch = 1;
        /** Of the node that takes touches, which may have been deposed. */
        long answeringEpoch = 1;

        boolean hasMajority = true;

        @Override
        public <R> CompletableFuture<Outcome<R>> proposeInEpoch(
                StateMachine<R> machine, ByteString command, long inEpoch) {
            assertThat(inEpoch).isEqualTo(epoch);
            return propose(machine, command);
        }

        @Override
        public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> machine, ByteString command) {
            try {
                return CompletableFuture.completedFuture(
                        new Outcome.Applied<>(machine.apply(command, new Stamp(1, driver.timeMs))));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public CompletableFuture<Outcome<Long>> catchUp() {
            return CompletableFuture.completedFuture(
                    hasMajority ? new Outcome.Applied<>(0L) : new Outcome.Refused<>("no majority"));
        }

        @Override
        public Leadership leadership() {
            return new Leadership(new NodeId(1), epoch, true);
        }

        @Override
        public CompletableFuture<ByteString> askLeader(StateMachine<?> machine, ByteString question) {
            return keeper.touch(answeringEpoch, question);
        }

        @Override
        public void onLeadershipChange(Runnable listener) {}

        @Override
        public void serveAsLeader(StateMachine<?> machine, LeaderDuty duty) {}
    }

    private void pass(int ms) {
        for (int done = 0; done < ms; done += 100) {
            nowNanos += 100_000_000;
            driver.timeMs += 100;
            keeper.round(nowNanos, driver.timeMs);
        }
    }

    private boolean isAlive() {
        return driver.machine.tree().sessions().containsKey(1L);
    }

    /** Pings every third of the timeout, and returns for how long the node kept the connection. */
    private int pingFor(Lease lease, int ms) {
        Renewal renewal = new Renewal(log, driver.machine, Runnable::run);
        for (int done = 0; done < ms; done += 100) {
            if (done % 1300 == 0) lease.hear();
            renewal.renew(List.of(lease), nowNanos);
            if (lease.isLost(nowNanos)) return done;
            pass(100);
        }
        return ms;
    }

    @Test
    void aSessionExpiresOnlyAfterAWholeTimeoutOfSilence() {
        driver.open(1);
        Lease lease = new Lease(1, 4000, nowNanos);
        assertThat(pingFor(lease, 13_100)).isEqualTo(13_100);
        pass(3900);
        assertThat(isAlive()).isTrue();
        pass(700);
        assertThat(isAlive()).isFalse();
    }

    @Test
    void aNewLeaderAResumeAndAPauseEachSpareTheSession() {
        driver.open(1);
        pass(3900);
        log.epoch++;
        pass(3900);
        driver.resume(1, 2);
        pass(100);
        nowNanos += TimeUnit.MINUTES.toNanos(1);
        pass(100);
        assertThat(isAlive()).isTrue();
    }

    @Test
    void aNodeDropsItsClientWellBeforeTheTimeoutIfOnlyADeposedLeaderAnswers() {
        driver.open(1);
        log.epoch = 2;
        assertThat(pingFor(new Lease(1, 4000, nowNanos), 10_000)).isEqualTo(2700);
    }

    @Test
    void aNodeDropsItsClientWellBeforeTheTimeoutWithoutAMajority() {
        driver.open(1);
        log.hasMajority = false;
        assertThat(pingFor(new Lease(1, 4000, nowNanos), 10_000)).isEqualTo(2700);
    }

    @Test
    void aSweepTakesAnyNumberOfNodesButOnlyThoseThatAreDue() {
        driver.open(1);
        for (int i = 0; i < 2500; i++) {
            driver.write(
                    1,
                    Op.CREATE_TTL,
                    Body.of(new CreateTTLRequest(
                            "/n" + i, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, 5, i == 7 ? 60_000 : 500)));
        }
        driver.apply(Command.newBuilder().setSweep("/n7"));
        pass(1500);
        assertThat(driver.machine.tree().sweepable()).containsExactly("/n7");
    }

    @Test
    void theConfigNodeFollowsTheMembersInAFormThatZooKeeperParses() throws Exception {
        members.add(new LogStatus.Member(new NodeId(9), new NodeAddress("::1", 8848), false, true));
        members.add(new LogStatus.Member(new NodeId(1), new NodeAddress("127.0.0.1", 8848), true, true));
        driver.open(1);
        pass(500);

        String config = new String(driver.find(Paths.CONFIG).data(), UTF_8);
        assertThat(config)
                .isEqualTo("server.1=127.0.0.1:9849:8848:participant\nserver.2=[::1]:9849:8848:observer\nversion=2");
        var properties = new java.util.Properties();
        properties.load(new java.io.StringReader(config));
        assertThat(new org.apache.zookeeper.server.quorum.flexible.QuorumMaj(properties).getVotingMembers())
                .containsOnlyKeys(1L);
    }

    @Test
    void resumingAloneKeepsOnlyASessionThatIsHeardOfOrHasNodes() {
        for (long session = 1; session <= 3; session++) driver.open(session);
        driver.write(2, Op.CREATE, Driver.create("/lock", "", 1));
        Renewal renewal = new Renewal(log, driver.machine, Runnable::run);
        for (long holder = 10; holder < 100; holder++) {
            for (long session = 1; session <= 3; session++) driver.resume(session, holder);
            Lease admitted = new Lease(3, 4000, nowNanos);
            admitted.hear();
            renewal.renew(List.of(admitted), nowNanos);
            pass(100);
        }
        assertThat(driver.machine.tree().sessions().keySet()).containsExactly(2L, 3L);
    }
}
