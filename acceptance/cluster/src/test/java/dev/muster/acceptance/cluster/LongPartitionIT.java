package dev.muster.acceptance.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Outlasts the three minutes for which nodes keep the instances of a node that they cannot reach. */
@Tag("long")
class LongPartitionIT extends ThreeNodeDrill {
    @Override
    void configure() throws IOException {
        cluster.node(0).skew(Duration.ofMillis(500));
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void afterFourMinutesNeitherADeregisteredInstanceNorAnOldWeightReturns() throws Exception {
        Duration convergence = new SkewedPartition(this, cluster).run(Duration.ofMillis(200), Duration.ofMinutes(4));

        System.out.println("All nodes agreed " + convergence.toMillis() + " ms after the partition healed");
    }
}
