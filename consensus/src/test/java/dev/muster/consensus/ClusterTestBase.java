package dev.muster.consensus;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives each test a cluster with no node started. */
@Execution(ExecutionMode.CONCURRENT)
abstract class ClusterTestBase {
    static final LogOptions OPTIONS = LogOptions.defaults().withSnapshotThresholdBytes(20_000);

    @TempDir
    Path home;

    TestCluster cluster;

    @BeforeEach
    void createCluster() {
        cluster = new TestCluster(home, OPTIONS);
    }

    @AfterEach
    void closeCluster() {
        cluster.close();
    }

    void runAlone(int number, String... texts) throws IOException {
        Journal journal = new Journal(10);
        try (LogNode log = LogNode.open(cluster.folder(number), List.of(journal), OPTIONS)) {
            for (String text : texts)
                log.propose(journal, ByteString.copyFromUtf8(text)).join().orThrow();
        }
    }
}
