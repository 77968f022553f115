package dev.muster.acceptance.cluster;

import dev.muster.acceptance.harness.Cluster;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Tests that take turns on one cluster, which is whole when each begins. Each uses names of its own. */
abstract class ThreeNodeDrill extends Drill {
    Cluster cluster;

    /** Runs once, before the first start. */
    void configure() throws IOException {}

    @BeforeAll
    void createCluster() throws IOException {
        cluster = sandbox.cluster(3);
        configure();
    }

    @BeforeEach
    void makeWhole() throws IOException {
        cluster.heal();
        cluster.start();
    }

    @AfterAll
    void closeCluster() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }
}
