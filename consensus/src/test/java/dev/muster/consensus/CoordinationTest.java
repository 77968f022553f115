package dev.muster.consensus;

import static dev.muster.consensus.TestCluster.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.consensus.TestCluster.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CoordinationTest extends ClusterTestBase {
    private static void catchUp(Node node) {
        eventually().until(() -> node.log().catchUp().join() instanceof Outcome.Applied);
    }

    @Test
    void aReadOnAnyNodeShowsAWriteThroughAnyOther() throws IOException {
        cluster.startAll(3);
        for (int i = 0; i < 300; i++) {
            Node reader = cluster.node(1 + i / 3 % 3);
            cluster.node(1 + i % 3).write("write " + i);
            catchUp(reader);
            assertThat(reader.journal().texts()).hasSize(i + 1);
        }
    }

    @Test
    void aLeaderThatIsCutOffConfirmsNoRead() throws IOException {
        cluster.startAll(3);
        Node old = cluster.leader();
        Node other = cluster.followers().get(0);
        catchUp(old);
        cluster.isolate(old);
        CompletableFuture<Outcome<Long>> read = old.log().catchUp();
        eventually().until(() -> other.propose("new").join() instanceof Outcome.Applied);

        assertThat(read.join()).isInstanceOf(Outcome.Refused.class);
        cluster.heal();
        catchUp(old);
        assertThat(old.journal().texts()).contains("new");
    }

    @Test
    void whatALeaderDecidedIsVoidUnderTheNext() throws IOException {
        cluster.startAll(3);
        Node old = cluster.leader();
        long epoch = old.log().leadership().epoch();
        AtomicInteger changes = new AtomicInteger();
        old.log().onLeadershipChange(changes::incrementAndGet);
        old.log()
                .proposeInEpoch(old.journal(), ByteString.copyFromUtf8("in time"), epoch)
                .join()
                .orThrow();
        eventually().until(() -> {
            old.log().handOver();
            return old.log().leadership().leader() != null
                    && !old.log().leadership().leading();
        });

        assertThat(old.log()
                        .proposeInEpoch(old.journal(), ByteString.copyFromUtf8("late"), epoch)
                        .join())
                .isInstanceOf(Outcome.Refused.class);
        assertThat(changes).hasPositiveValue();
        old.write("after");
        cluster.stop(old);
        cluster.start(old.number(), 1, 2, 3);
        cluster.awaitJournals("in time", "after");
    }

    @Test
    void theLeaderAnswersEveryNode() throws IOException {
        cluster.startAll(3);
        for (Node node : cluster.nodes())
            node.log()
                    .serveAsLeader(
                            node.journal(),
                            (epoch, question) ->
                                    completedFuture(question.concat(ByteString.copyFromUtf8(" " + node.number()))));

        for (Node node : cluster.nodes())
            eventually()
                    .ignoreExceptions()
                    .until(() -> node.log()
                            .askLeader(node.journal(), ByteString.copyFromUtf8("who"))
                            .join()
                            .toStringUtf8()
                            .equals("who " + cluster.leader().number()));
    }

    @Test
    void everyNodeOfARestoredClusterHearsOfTheRestore() throws IOException {
        Path backup = home.resolve("backup");
        Journal journal = new Journal(10);
        try (LogNode log = LogNode.open(home.resolve("lost"), List.of(journal), options());
                OutputStream out = Files.newOutputStream(backup)) {
            log.propose(journal, ByteString.copyFromUtf8("old")).join().orThrow();
            log.saveBackup(out);
        }
        long before = System.currentTimeMillis();
        Backup.restore(backup, cluster.folder(1));
        cluster.startAll(3);
        cluster.awaitJournals("old");

        long restoredMs = cluster.node(1).journal().backupRestoredMs;
        assertThat(restoredMs).isGreaterThanOrEqualTo(before);
        assertThat(cluster.nodes()).allMatch(node -> node.journal().backupRestoredMs == restoredMs);
    }
}
