package dev.muster.bench.measure;

import dev.muster.bench.servers.Deployment;
import java.util.List;

/**
 * One experiment, run alike against every side.
 *
 * @param timers whether the peer's figure rests on delays that can be set, and so is also taken with them lowered
 */
public record Row(String id, String group, int nodes, boolean timers, List<Metric> metrics, Trial trial) {
    /** One round against one side. */
    @FunctionalInterface
    public interface Trial {
        /** Returns a sample for each metric. Leaves the servers running, and no client connected. */
        List<Sample> run(Deployment servers, Timing timing) throws Exception;
    }
}
