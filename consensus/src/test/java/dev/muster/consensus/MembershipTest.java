package dev.muster.consensus;

import static dev.muster.consensus.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.Peer;
import dev.muster.consensus.TestCluster.Node;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.group.AddressBook;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Command;
import dev.muster.consensus.proto.Seat;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.FaultyDisk;
import dev.muster.consensus.store.Folders;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class MembershipTest extends ClusterTestBase {
    /** A change is refused while a node is still starting or catching up. */
    private static String made(Supplier<CompletableFuture<Outcome<String>>> change) {
        return eventually()
                .until(() -> change.get().join(), outcome -> outcome instanceof Outcome.Applied)
                .orThrow();
    }

    @Test
    void anUnlistedNodeWaitsToBeAddedAndStaysOutOnceRemoved() throws IOException {
        cluster.startAll(3);
        Node follower = cluster.followers().get(0);
        follower.write("old");
        Node added = cluster.start(4, 1, 4);
        added.awaitObstacle("muster cluster add " + cluster.address(4));

        assertThat(made(() -> follower.log().add(cluster.address(4)))).endsWith("is a voter");
        cluster.awaitVoters(4);
        assertThat(added.log().status().resilience()).contains("survives 1 failure", "an even count adds nothing");
        added.write("new");
        cluster.awaitJournals("old", "new");

        made(() -> follower.log().remove(added.id()));
        added.awaitObstacle("was removed");
        eventually()
                .during(Duration.ofSeconds(1))
                .until(() -> follower.log().status().members().size() == 3);
        made(() -> follower.log().add(cluster.address(4)));
        cluster.awaitVoters(4);
    }

    @Test
    void anObserverServesButDoesNotVoteUntilItIsAddedNotEvenAfterLosingItsDisk() throws IOException {
        Node voter = cluster.start(1, 1);
        voter.write("old");
        assertThat(voter.log().addObserver(cluster.address(1)).join())
                .asString()
                .contains("is a voter");
        Node first = cluster.start(2, 1, 2);
        assertThat(made(() -> voter.log().addObserver(cluster.address(2)))).contains("is an observer");
        first.write("through the observer");
        cluster.kill(first);
        voter.write("without it");

        Folders.delete(cluster.folder(2));
        Node wiped = cluster.start(2, 1, 2);
        cluster.awaitJournals("old", "through the observer", "without it");
        eventually()
                .during(Duration.ofSeconds(1))
                .until(() -> wiped.log().status().role() == LogStatus.Role.LEARNER);
        eventually().until(() -> wiped.log().catchUp().join() instanceof Outcome.Applied);
        assertThat(voter.log().status().members())
                .hasSize(2)
                .filteredOn(LogStatus.Member::voter)
                .hasSize(1);

        made(() -> voter.log().add(cluster.address(2)));
        cluster.awaitVoters(2);
    }

    @Test
    void aCommandWaitsForEveryMemberToKnowItsFormat() throws IOException {
        cluster.startAll(3);
        Node up = cluster.followers().get(0);
        up.write("before");
        cluster.kill(cluster.followers().get(1));
        eventually().until(() -> up.log().status().resilience().endsWith("1 of them is down now"));

        up.write("with a member down");
        assertThat(up.log()
                        .propose(up.journal(), ByteString.copyFromUtf8("future"))
                        .join())
                .isInstanceOf(Outcome.Refused.class)
                .asString()
                .contains("needs every member upgraded");
        assertThat(up.journal().texts()).containsExactly("before", "with a member down");
    }

    @Test
    void aLeaderThatIsRemovedSaysAtOnceThatItIsBehindThoughItsLeaseRunsOn() throws IOException {
        cluster.startAll(3);
        Node leader = cluster.leader();
        Node other = cluster.followers().get(0);
        made(() -> other.log().remove(leader.id()));
        assertThat(leader.log().isBehind()).isTrue();
    }

    @Test
    void aMemberIsRemovedAtTheFirstTryJustAfterAnElection() throws IOException {
        cluster.startAll(3);
        Node chosen = cluster.followers().get(0);
        Node leaving = cluster.followers().get(1);
        made(() -> chosen.log().transferLeadership(chosen.id()));
        assertThat(Threads.waitFor(
                        Duration.ofSeconds(10), () -> chosen.log().status().role() == LogStatus.Role.LEADER))
                .isTrue();
        assertThat(chosen.log().remove(leaving.id()).join()).isInstanceOf(Outcome.Applied.class);
    }

    @Test
    void aRemovalThatWasOnlyRecordedIsFinishedByTheNextLeader() throws IOException {
        cluster.startAll(3);
        Node leader = cluster.leader();
        Node leaving = cluster.followers().get(0);
        Node staying = cluster.followers().get(1);
        leader.write("before");
        List.of(leaving, staying, leader).forEach(cluster::kill);
        Seat removal = Seat.newBuilder()
                .setNodeId(leaving.id().toString())
                .setAddress(cluster.address(leaving.place()).toString())
                .setRemoved(true)
                .setLogFormat(Peer.LOG_FORMAT)
                .build();
        Batch batch = Batch.newBuilder()
                .setSequence(1)
                .addCommands(Command.newBuilder().setMachine(AddressBook.ID).setBody(removal.toByteString()))
                .build();
        try (Storage storage = Storage.open(cluster.folder(leader.number()), null, 1 << 16, new FaultyDisk())) {
            storage.log()
                    .append(List.of(new Entry(
                            storage.log().lastIndex() + 1,
                            storage.lastTerm(),
                            Entry.Kind.BATCH,
                            batch.toByteString())));
        }

        cluster.start(leader.number(), 1, 2, 3);
        cluster.start(staying.number(), 1, 2, 3);
        cluster.awaitVoters(2);
    }

    @Test
    void changesThatCannotWorkAreRefused() throws IOException {
        cluster.startAll(3);
        Node leader = cluster.leader();
        Node down = cluster.followers().get(0);
        Node up = cluster.followers().get(1);
        cluster.kill(down);
        eventually().until(() -> leader.log().status().resilience().endsWith("1 of them is down now"));

        assertThat(up.log().remove(up.id()).join())
                .isInstanceOf(Outcome.Refused.class)
                .asString()
                .contains("of 2 voters", "needs 2");
        assertThat(up.log().remove(NodeId.random()).join()).asString().contains("not a member");
        assertThat(up.log().transferLeadership(down.id()).join()).asString().contains("is down");
        assertThat(up.log().add(cluster.address(9)).join())
                .asString()
                .contains("no node answers at " + cluster.address(9));

        made(() -> up.log().remove(down.id()));
        made(() -> up.log().remove(leader.id()));
        up.write("the last voter");
        assertThat(up.log().remove(up.id()).join()).asString().contains("is the last voter");
    }

    @Test
    void leadershipMovesOnRequestAndOnClose() throws IOException {
        cluster.startAll(3);
        Node chosen = cluster.followers().get(0);
        Node other = cluster.followers().get(1);
        made(() -> other.log().transferLeadership(chosen.id()));
        assertThat(cluster.leader()).isSameAs(chosen);
        other.write("under the new leader");

        cluster.stop(chosen);
        assertThat(chosen.log().status().epoch())
                .isLessThanOrEqualTo(cluster.leader().log().status().epoch());
        other.write("after it left");
        cluster.awaitJournals("under the new leader", "after it left");
    }

    @Test
    void aLeaderWhoseDiskHangsHandsOver() throws IOException {
        cluster.startAll(3);
        Node hung = cluster.leader();
        Node other = cluster.followers().get(0);
        hung.disk().syncGate = new CompletableFuture<>();
        try {
            other.write("on the two that work");
            eventually()
                    .until(() -> other.log().status().leader(), leader -> leader != null && !leader.equals(hung.id()));
            other.write("under one of them");
        } finally {
            hung.disk().syncGate.complete(true);
        }
        cluster.awaitJournals("on the two that work", "under one of them");
    }

    @Test
    void aLeaderWithAFullDiskHandsOverAndCatchesUpOnceItHasRoom() throws IOException {
        cluster.startAll(3);
        Node full = cluster.leader();
        Node other = cluster.followers().get(0);
        full.disk().full = true;
        for (int i = 0; i < 200; i++) other.write("x".repeat(1000));
        assertThat(cluster.leader()).isNotSameAs(full);
        full.awaitObstacle("No space left");
        full.disk().full = false;
        cluster.awaitVoters(3);
        cluster.awaitJournals(other.journal().texts().toArray(String[]::new));
    }
}
