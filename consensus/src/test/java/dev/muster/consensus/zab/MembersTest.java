package dev.muster.consensus.zab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MembersTest extends Story {
    @Test
    void anObserverGetsEveryCommitAndMakesNoMajority() {
        start("1", "2", "3", "4");
        askForMembers("3", List.of("1", "2", "3"), List.of("4"));
        settle();
        propose("3", "seen");
        expectCommitted("seen");

        cluster.node("1").crash();
        cluster.node("2").crash();
        propose("3", "not committed");
        assertThat(zxid("4")).isEqualTo(zxid("3"));
        expectCommitted("seen");
        settle();
        expectNoLeader("3", "4");
    }

    @Test
    void aVoterIsReplacedInTwoStepsOfWhichTheSecondWaitsForTheFirst() {
        start("1", "2", "3", "4");
        cluster.kill("1");
        List<String> wanted = List.of("2", "3", "4");
        assertThat(askForMembers("3", wanted, List.of())).isNull();
        assertThat(askForMembers("3", wanted, List.of())).contains("not committed yet");
        settle();
        assertThat(cluster.node("4").node.committedMembers().getVotersList()).containsExactly("1", "2", "3", "4");

        assertThat(askForMembers("3", wanted, List.of())).isNull();
        settle();
        cluster.kill("3");
        settle();
        expectLeader("4", 2, "2");
    }

    @Test
    void aLeaderThatRemovesItselfResignsOnceThatIsCommitted() {
        start("1", "2", "3");
        askForMembers("3", List.of("1", "2"), List.of());
        cluster.advance(50);
        assertThat(cluster.leader().id).isIn("1", "2");
        expectNoLeader("3");
    }

    @Test
    void aNodeThatAloneLoggedItsRemovalLeadsOnceMoreThoughItHasForgottenWhatWasCommitted() {
        start("1", "2", "3", "4");
        List<String> pair = List.of("3", "4");
        for (int step = 0; step < 3; step++) {
            askForMembers("3", pair, List.of());
            settle();
        }
        cluster.node("3").node.handOver("4");
        settle();
        cluster.isolate("4");
        assertThat(askForMembers("4", List.of("3"), List.of())).isNull();
        cluster.advance(50);
        cluster.kill("4");
        cluster.node("4").disk.watermark = 0;

        cluster.heal();
        start("4");
        assertThat(cluster.leader().id).isEqualTo("3");
        assertThat(cluster.leader().node.members().getVotersList()).containsExactly("3");
    }

    @Test
    void leadershipGoesToTheChosenVoterWithAllThatWasProposed() {
        start("1", "2", "3");
        cluster.propose(cluster.node("3"), "under way");
        assertThat(cluster.node("3").node.handOver("1")).isNull();
        assertThat(cluster.propose(cluster.node("3"), "too late")).isFalse();
        cluster.advance(50);
        expectLeader("1", 2, "2", "3");
        expectCommitted("under way");
    }

    @Test
    void aHandoverToANodeThatDoesNotCatchUpIsGivenUp() {
        start("1", "2", "3");
        cluster.node("1").diskHangs = true;
        propose("3", "before");
        assertThat(cluster.node("3").node.handOver("1")).isNull();
        settle();
        propose("3", "after");
        expectCommitted("before", "after");
    }
}
