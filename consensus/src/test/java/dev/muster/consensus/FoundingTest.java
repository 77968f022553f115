package dev.muster.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cluster.ClusterId;
import dev.muster.consensus.TestCluster.Node;
import dev.muster.consensus.store.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FoundingTest extends ClusterTestBase {
    @Test
    void foundingWaitsForEveryListedNode() throws IOException {
        runAlone(1);
        runAlone(2);
        Node first = cluster.start(1, 1, 2, 3);
        cluster.start(2, 1, 2, 3);
        first.awaitObstacle("waits for " + cluster.address(3));
        assertThat(first.propose("early").join()).isInstanceOf(Outcome.Refused.class);
        assertThat(first.log().status().role()).isEqualTo(LogStatus.Role.FOUNDING);
        assertThat(first.log().isBehind()).isTrue();

        cluster.start(3, 1, 2, 3);
        cluster.awaitVoters(3);
        assertThat(cluster.nodes())
                .extracting(node -> node.log().status().clusterId())
                .doesNotContainNull()
                .containsOnly(first.log().status().clusterId());
        assertThat(first.log().status().resilience()).isEqualTo("with 3 voters the cluster survives 1 failure");
    }

    @Test
    void differingListsFoundNothing() throws IOException {
        Node first = cluster.start(1, 1, 2);
        cluster.start(2, 1, 2, 3);
        cluster.start(3, 1, 2, 3);
        first.awaitObstacle("the member list of " + cluster.address(2) + " differs");
    }

    @Test
    void aStandaloneGrowsIntoAClusterAndCannotGoBack() throws IOException {
        runAlone(2, "alone");
        cluster.startAll(3);
        cluster.node(3).write("together");
        cluster.awaitJournals("alone", "together");
        cluster.stop(cluster.node(2));
        cluster.node(1).write("without the founder");
        assertThatThrownBy(() -> runAlone(2)).hasMessageContaining("Start it in cluster mode");
    }

    @Test
    void twoNodesWithDataRefuseToFoundOrJoin() throws IOException {
        runAlone(1, "one");
        runAlone(2, "two");
        for (int number = 1; number <= 3; number++) cluster.start(number, 1, 2, 3);
        for (Node node : cluster.nodes())
            node.awaitObstacle(cluster.address(1) + " and " + cluster.address(2) + " each have data");
        assertThat(cluster.node(2).journal().texts()).containsExactly("two");

        cluster.nodes().forEach(cluster::kill);
        cluster.start(1, 1).write("founded");
        cluster.start(2, 1, 2).awaitObstacle("has data of its own");
    }

    @Test
    void aWipedNodeReplacesItsFormerSelfAndNeverVotesAsIt() throws IOException {
        cluster.startAll(3);
        cluster.node(1).write("kept");
        Node former = cluster.node(3);
        cluster.kill(former);
        cluster.kill(cluster.node(2));
        Folders.delete(cluster.folder(3));
        Node wiped = cluster.start(3, 1, 2, 3);
        wiped.awaitObstacle("waits to be admitted");
        cluster.node(1).awaitObstacle("sees 1 of the cluster's 3 voting nodes");

        cluster.start(2, 1, 2, 3);
        cluster.awaitVoters(3);
        assertThat(cluster.node(1).log().status().members())
                .extracting(LogStatus.Member::id)
                .contains(wiped.id())
                .doesNotContain(former.id());
        cluster.awaitJournals("kept");
    }

    @Test
    void aMemberThatLostItsLogButNotItsIdDoesNotStart() throws IOException {
        Node node = cluster.start(1, 1);
        node.write("lost");
        cluster.stop(node);
        for (Path file : Folders.files(cluster.folder(1))) {
            if (!file.endsWith("identity")) Files.delete(file);
        }
        assertThatThrownBy(() -> cluster.start(1, 1)).hasMessageContaining("state is missing");
    }

    @Test
    void allNodesComeBackOnOtherAddresses() throws IOException {
        cluster.startAll(3);
        cluster.node(1).write("before");
        cluster.nodes().forEach(cluster::stop);
        cluster.startAt(1, 2, 2, 4, 5);
        cluster.startAt(2, 4, 2, 4, 5);
        cluster.startAt(3, 5, 2, 4, 5);
        cluster.awaitVoters(3);
        cluster.node(3).write("after");
        cluster.awaitJournals("before", "after");
    }

    @Test
    void aSurvivorsBackupBecomesANewCluster() throws IOException {
        cluster.startAll(3);
        Node survivor = cluster.node(1);
        cluster.node(2).write("saved");
        assertThat(survivor.log().saveBackup(OutputStream.nullOutputStream()).current())
                .isTrue();
        ClusterId old = survivor.log().status().clusterId();
        cluster.kill(cluster.node(2));
        cluster.kill(cluster.node(3));
        survivor.awaitObstacle("sees 1");
        Path file = home.resolve("backup");
        Backup.Summary saved;
        try (OutputStream out = Files.newOutputStream(file)) {
            saved = survivor.log().saveBackup(out);
        }
        assertThat(saved.current()).isFalse();
        assertThat(Backup.inspect(file)).isEqualTo(saved);
        cluster.kill(survivor);

        assertThatThrownBy(() -> Backup.restore(file, cluster.folder(1))).hasMessageContaining("is not empty");
        for (int number = 1; number <= 3; number++) Folders.delete(cluster.folder(number));
        Backup.restore(file, cluster.folder(2));
        runAlone(2, "restored");
        cluster.startAll(3);
        cluster.node(3).write("grown");
        cluster.awaitJournals("saved", "restored", "grown");
        assertThat(cluster.node(1).log().status().clusterId()).isNotEqualTo(old);

        Folders.flip(file, (int) Files.size(file) / 2);
        assertThatThrownBy(() -> Backup.restore(file, cluster.folder(4))).hasMessageContaining(file + " is damaged");
        assertThat(cluster.folder(4)).doesNotExist();
    }
}
