package dev.muster.consensus;

import static dev.muster.consensus.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.consensus.TestCluster.Node;
import dev.muster.consensus.store.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChoiceOfEngineTest extends ClusterTestBase {
    private LogOptions otherEngine() {
        return options().withEngine(engine == EngineKind.RAFT ? EngineKind.ZAB : EngineKind.RAFT);
    }

    @Test
    void aFolderWithDataIsRefusedByTheOtherEngineAndLeftAsItIs() throws IOException {
        runAlone(1, "kept");
        var before = Folders.contents(cluster.folder(1));
        assertThatThrownBy(() -> LogNode.open(cluster.folder(1), List.of(new Journal(10)), otherEngine()))
                .hasMessageContainingAll("was created with muster.consensus=" + engine.word(), "restore");
        assertThat(Folders.contents(cluster.folder(1))).isEqualTo(before);
    }

    @Test
    void aPeerWithTheOtherEngineIsNamedAndJoinsOnceItsSettingIsMended() throws IOException {
        Node first = cluster.start(1, 1, 2, 3);
        cluster.start(2, 1, 2, 3);
        cluster.options = otherEngine();
        Node odd = cluster.start(3, 1, 2, 3);
        first.awaitObstacle("muster.consensus=" + engine.word() + " and " + cluster.address(3) + " to "
                + otherEngine().engine().word());
        odd.awaitObstacle("all nodes of a cluster need the same");

        cluster.stop(odd);
        cluster.options = options();
        cluster.start(3, 1, 2, 3).write("founded");
        cluster.awaitJournals("founded");

        cluster.options = otherEngine();
        cluster.start(4, 1, 4).awaitObstacle("all nodes of a cluster need the same");
        first.write("undisturbed");
    }

    @Test
    void theEpochsOfAnEmptyStandaloneMeanNothingInTheClusterThatItJoins() throws IOException {
        for (int run = 0; run < 12; run++) runAlone(2);
        cluster.start(1, 1).write("founded");
        long epoch = cluster.node(1).log().status().epoch();
        Node joining = cluster.start(2, 1, 2);
        eventually().until(() -> cluster.node(1).log().add(cluster.address(2)).join() instanceof Outcome.Applied);
        cluster.awaitJournals("founded");
        assertThat(joining.log().status().epoch()).isBetween(epoch, 11L);
    }

    @Test
    void aBackupMovesAClusterToTheOtherEngine() throws IOException {
        cluster.startAll(3);
        cluster.node(1).write("before the move");
        Path backup = home.resolve("backup");
        try (OutputStream out = Files.newOutputStream(backup)) {
            cluster.node(1).log().saveBackup(out);
        }
        cluster.nodes().forEach(cluster::kill);
        for (int number = 1; number <= 3; number++) Folders.delete(cluster.folder(number));

        Backup.restore(backup, cluster.folder(2));
        cluster.options = otherEngine();
        cluster.startAll(3);
        cluster.node(3).write("after it");
        cluster.awaitJournals("before the move", "after it");
        assertThat(cluster.nodes())
                .allMatch(node -> node.log().status().engine() == otherEngine().engine());
    }
}
