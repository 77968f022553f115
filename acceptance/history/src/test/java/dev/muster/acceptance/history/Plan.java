package dev.muster.acceptance.history;

import dev.muster.acceptance.harness.Node;
import java.util.List;
import java.util.Random;

/**
 * What every workload is told.
 *
 * @param name begins all of its keys, so that workloads can follow each other on one cluster
 * @param pauseMs the mean time between two calls of one client
 */
public record Plan(List<Node> nodes, String name, long seed, int pauseMs) {
    /** Knocking at a node that is down only takes the processor from its start, so a failure is followed by more. */
    public void pause(Random random, Answer<?> last) throws InterruptedException {
        Thread.sleep(random.nextInt(2 * pauseMs + 1) + (last instanceof Answer.Ok ? 0 : 150));
    }
}
