package dev.muster.acceptance.zookeeper.upstream;

import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.zookeeper.Servers;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of ZooKeeper's, Curator's and kazoo's own tests that takes seconds. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class QuickSuitesIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @ValueSource(strings = {"zookeeper", "curator"})
    void java(String project) throws Exception {
        Suites.java(
                sandbox, project, 1, Servers.NO_SWEEP_MS, Listing.of(project).quick());
    }

    @Test
    void kazoo() throws Exception {
        Listing listing = Listing.of("kazoo");
        Suites.kazoo(sandbox, listing, listing.quick());
    }
}
