package dev.muster.acceptance.zookeeper.upstream;

import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.zookeeper.Servers;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ZooKeeper's, Curator's and kazoo's own tests. They mostly wait, so parts of them run side by side. */
@Tag("long")
@Execution(ExecutionMode.CONCURRENT)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class WholeSuitesIT {
    private static final int ZOOKEEPER_PARTS = 2;
    private static final int CURATOR_PARTS = 6;
    private static final int QUICK_SWEEP_MS = 100;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void zooKeeper(int part) throws Exception {
        run("zookeeper", part, ZOOKEEPER_PARTS);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void curator(int part) throws Exception {
        run("curator", part, CURATOR_PARTS);
    }

    @Test
    void curatorWithQuickSweeps() throws Exception {
        Suites.java(
                sandbox,
                "curator",
                CURATOR_PARTS + 1,
                QUICK_SWEEP_MS,
                Listing.of("curator").swept());
    }

    @Test
    void kazoo() throws Exception {
        Listing listing = Listing.of("kazoo");
        Suites.kazoo(sandbox, listing, listing.unswept());
    }

    private static void run(String project, int part, int parts) throws Exception {
        List<String> all = Listing.of(project).unswept();
        Suites.java(
                sandbox,
                project,
                part,
                Servers.NO_SWEEP_MS,
                IntStream.iterate(part - 1, i -> i < all.size(), i -> i + parts)
                        .mapToObj(all::get)
                        .toList());
    }
}
