package dev.muster.consensus.zab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.proto.Members;
import java.util.List;

/** The words in which a scripted test tells what happens to a cluster with quick disks and a quick network. Invariants are checked throughout. */
abstract class Story {
    SimCluster cluster = new SimCluster(1, 3, 1);

    void start(String... ids) {
        for (String id : ids) cluster.node(id).start();
        settle();
    }

    /** Long enough for a timeout and an election. */
    void settle() {
        cluster.advance(2 * SimCluster.TIMEOUT_MS);
    }

    /** Proposes on that node, and waits for less than a timeout. */
    void propose(String leader, String... texts) {
        for (String text : texts)
            assertThat(cluster.propose(cluster.node(leader), text)).isTrue();
        cluster.advance(50);
    }

    void expectLeader(String leader, long epoch, String... followers) {
        assertThat(cluster.node(leader).leads()).as("%s leads", leader).isTrue();
        assertThat(cluster.node(leader).node.epoch()).isEqualTo(epoch);
        for (String follower : followers) {
            assertThat(cluster.node(follower).node.leader()).isEqualTo(leader);
            assertThat(cluster.node(follower).disk.state.getCurrentEpoch()).isEqualTo(epoch);
        }
    }

    void expectNoLeader(String... ids) {
        for (String id : ids) assertThat(cluster.node(id).node.leader()).isNull();
    }

    /** These are committed and nothing else, and every member that is up has applied them. */
    void expectCommitted(String... texts) {
        assertThat(cluster.invariants.texts()).containsExactly(texts);
        for (String id : Quorum.everyone(cluster.leader().node.members())) {
            if (cluster.node(id).isUp())
                assertThat(cluster.node(id).appliedIndex)
                        .as("applied on %s", id)
                        .isEqualTo(cluster.invariants.commitIndex());
        }
    }

    /** The counter of the last zxid on the node's disk. */
    long zxid(String id) {
        return cluster.node(id).disk.last();
    }

    /** Before any node starts: the founders have committed entries up to that counter, in epoch 1. */
    void givenHistoryUpTo(long counter) {
        cluster.invariants.beginAfter(counter);
        for (String id : List.of("1", "2", "3")) {
            SimDisk disk = cluster.node(id).disk;
            disk.snapshot =
                    disk.snapshot.toBuilder().setIndex(counter).setTerm(1).build();
            disk.state = disk.state.toBuilder().setTerm(1).setCurrentEpoch(1).build();
        }
    }

    /** One step. Returns why it was refused, or null. */
    String askForMembers(String leader, List<String> voters, List<String> observers) {
        return cluster.node(leader)
                .node
                .stepToward(Members.newBuilder()
                        .addAllVoters(voters)
                        .addAllLearners(observers)
                        .build());
    }
}
