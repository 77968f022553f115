package dev.muster.consensus.zab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.consensus.zab.wire.Ballot;
import dev.muster.consensus.zab.wire.Lead;
import dev.muster.consensus.zab.wire.Packet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The cases by which ZAB is usually explained. */
class ElectionAndRecoveryTest extends Story {
    @Test
    void threeNodesStartedOneAfterAnotherElectTheSecond() {
        start("1");
        expectNoLeader("1");

        start("2");
        expectLeader("2", 1, "1");

        start("3");
        expectLeader("2", 1, "1", "3");
    }

    @Test
    void theHigherZxidBeatsTheHigherIdAndTheOldLeaderReturnsAsAFollower() {
        givenHistoryUpTo(101_895);
        start("1", "2");
        start("3");
        expectLeader("2", 2, "1", "3");
        cluster.cut("2", "3");
        propose("2", "a", "b", "c", "d");
        assertThat(zxid("1")).isEqualTo(101_899);
        assertThat(zxid("3")).isEqualTo(101_895);

        cluster.kill("2");
        settle();
        expectLeader("1", 3, "3");
        assertThat(zxid("3")).isEqualTo(101_899);

        cluster.heal();
        start("2");
        expectLeader("1", 3, "2", "3");
        expectCommitted("a", "b", "c", "d");
    }

    @Test
    void aProposalThatTheLeaderCommittedSurvivesThoughNoFollowerHeardOfTheCommit() {
        start("1", "2", "3");
        cluster.cut("3", "2");
        cluster.propose(cluster.node("3"), "committed");
        cluster.cutOneWay("3", "1");
        cluster.advance(50);
        assertThat(cluster.invariants.texts()).containsExactly("committed");
        assertThat(cluster.node("1").appliedIndex).isLessThan(zxid("1"));

        cluster.kill("3");
        settle();
        expectLeader("1", 2, "2");
        expectCommitted("committed");
    }

    @Test
    void aProposalThatOnlyTheDeadLeaderHeldIsDropped() {
        start("1", "2", "3");
        propose("3", "shared");
        cluster.isolate("3");
        propose("3", "unshared");
        assertThat(zxid("3")).isEqualTo(zxid("1") + 1);

        cluster.kill("3");
        cluster.heal();
        settle();
        start("3");
        expectLeader("2", 2, "1", "3");
        assertThat(zxid("3")).isEqualTo(zxid("1"));
        propose("2", "next");
        expectCommitted("shared", "next");
    }

    @Test
    void theHigherEpochBeatsTheHigherZxid() {
        start("1", "2", "3");
        cluster.isolate("3");
        propose("3", "unshared");
        settle();
        expectLeader("2", 2, "1");
        assertThat(zxid("3")).isGreaterThan(zxid("1"));

        cluster.kill("2");
        cluster.heal();
        settle();
        expectLeader("1", 3, "3");
        expectCommitted();
    }

    @Test
    void aLeaderThatWakesFromAPauseCommitsNothingAndFollows() {
        start("1", "2", "3");
        cluster.node("3").pausedUntilMs = cluster.nowMs + 3000;
        settle();
        expectLeader("2", 2, "1");
        expectLeader("3", 1);

        propose("3", "stale");
        propose("2", "fresh");
        settle();
        expectLeader("2", 2, "1", "3");
        expectCommitted("fresh");
    }

    @Test
    void anOldLeaderIsRefusedByItsEpochEvenByANodeThatHasNoOther() {
        start("1", "2", "3");
        cluster.node("3").pausedUntilMs = cluster.nowMs + 60_000;
        settle();
        expectLeader("2", 2, "1");
        cluster.kill("2");
        cluster.advance(50);
        expectNoLeader("1");

        Ballot.Builder invitation = Ballot.newBuilder()
                .setAcceptedEpoch(1)
                .setHearsYou(true)
                .setLead(Lead.newBuilder().setEpoch(1).setDiscovered(true));
        List<Packet> answers = new ArrayList<>();
        cluster.onSend = answers::add;
        cluster.node("1")
                .node
                .receive("3", Packet.newBuilder().setBallot(invitation).build());
        assertThat(answers).singleElement().matches(answer -> answer.getBallot().getAcceptedEpoch() == 2);

        expectLeader("3", 1);
        cluster.node("3").node.receive("1", answers.get(0));
        expectNoLeader("3");
    }

    @Test
    void aLeaderWithoutAMajorityStepsDown() {
        start("1", "2", "3");
        cluster.node("1").crash();
        settle();
        expectLeader("3", 1, "2");

        cluster.node("2").crash();
        settle();
        expectNoLeader("3");
    }

    @Test
    void aFollowerThatTheLogNoLongerReachesCopiesASnapshot() {
        cluster.entriesPerSnapshot = 2;
        start("1", "2", "3");
        cluster.kill("1");
        for (String text : List.of("a", "b", "c", "d", "e", "f")) propose("3", text);
        start("1");
        assertThat(cluster.counts).containsEntry("Fetch", 1L);
        expectCommitted("a", "b", "c", "d", "e", "f");
    }
}
