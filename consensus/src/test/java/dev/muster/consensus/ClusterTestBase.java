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
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test a cluster with no node started. Every test runs on both engines, which thus keep one contract. */
@ParameterizedClass
@EnumSource(EngineKind.class)
@Execution(ExecutionMode.CONCURRENT)
abstract class ClusterTestBase {
    @Parameter
    EngineKind engine;

    @TempDir
    Path home;

    TestCluster cluster;

    LogOptions options() {
        return LogOptions.defaults().withSnapshotThresholdBytes(20_000).withEngine(engine);
    }

    @BeforeEach
    void createCluster() {
        cluster = new TestCluster(home, options());
    }

    @AfterEach
    void closeCluster() {
        cluster.close();
    }

    void runAlone(int number, String... texts) throws IOException {
        Journal journal = new Journal(10);
        try (LogNode log = LogNode.open(cluster.folder(number), List.of(journal), options())) {
            for (String text : texts)
                log.propose(journal, ByteString.copyFromUtf8(text)).join().orThrow();
        }
    }
}
