package dev.muster.consensus.zab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Faults that stop or unsettle a plain fast leader election. */
class DisturbanceTest extends Story {
    @Test
    void aKilledLeaderIsReplacedWithoutWaitingForATimer() {
        start("1", "2", "3");
        cluster.kill("3");
        cluster.advance(30);
        expectLeader("2", 2, "1");
    }

    @Test
    void aPauseOfHalfTheTimeoutCausesNoElection() {
        start("1", "2", "3");
        for (String id : List.of("1", "2", "3")) {
            cluster.node(id).pausedUntilMs = cluster.nowMs + SimCluster.TIMEOUT_MS / 2;
            settle();
        }
        expectLeader("3", 1, "1", "2");
    }

    @Test
    void theBestCandidateIsPassedOverIfItCanSendButNotReceive() {
        cluster.cutOneWay("1", "3");
        cluster.cutOneWay("2", "3");
        start("1", "2", "3");
        expectLeader("2", 1, "1");
    }

    @Test
    void theBestCandidateIsPassedOverIfItsDiskHangs() {
        start("1", "2", "3");
        cluster.node("3").diskHangs = true;
        propose("3", "on the two that work");
        cluster.kill("1");
        cluster.kill("2");
        settle();
        start("1", "2");
        expectLeader("2", 2, "1");
    }

    @Test
    void aNodeThatIsCutOffFromTheLeaderAloneUnseatsNobody() {
        start("1", "2", "3");
        cluster.cut("1", "3");
        cluster.advance(10_000);
        cluster.heal();
        settle();
        expectLeader("3", 1, "1", "2");
    }

    @Test
    void aNodeThatPromisedALaterEpochToAFailedLeaderIsNotLockedOut() {
        start("2", "3");
        SimDisk disk = cluster.node("1").disk;
        disk.state = disk.state.toBuilder().setTerm(7).setVotedFor("2").build();
        start("1");
        expectLeader("3", 8, "1", "2");
    }

    @Test
    void anEntryThatTravelsForLongerThanTheTimeoutCausesNoElection() {
        start("1", "2", "3");
        cluster.bytesPerMs = 5;
        String large = "x".repeat(15_000);
        propose("3", large);
        settle();
        expectCommitted();
        settle();
        expectCommitted(large);
        expectLeader("3", 1, "1", "2");
    }

    @Test
    void aSuccessorThatDiesIsNotWaitedFor() {
        start("1", "2", "3");
        cluster.node("3").node.handOver("1");
        cluster.kill("1");
        cluster.advance(50);
        expectLeader("3", 2, "2");
    }

    @Test
    void aFollowerWhoseDiskHangsIsSentAWindowAndNoMore() {
        start("1", "2", "3");
        cluster.node("1").diskHangs = true;
        List<Write> waiting = new ArrayList<>();
        cluster.onWrite = (node, write) -> {
            if (node.id.equals("1")) waiting.add(write);
        };
        String[] texts = IntStream.range(0, 200).mapToObj(Integer::toString).toArray(String[]::new);
        for (String text : texts) propose("3", text);
        assertThat(waiting).hasSize(10);

        cluster.node("1").diskHangs = false;
        settle();
        expectCommitted(texts);
    }
}
