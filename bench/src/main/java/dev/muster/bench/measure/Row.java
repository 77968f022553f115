package dev.muster.bench.measure;

import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.PeerDelay;
import java.util.List;
import java.util.function.Function;

/**
 * One experiment, run alike against every side.
 *
 * @param variants whether all the sides of its suite take part, or only the first peer and the first Muster
 */
public record Row(String id, Effort effort, List<Metric> metrics, Trial trial, boolean variants) {
    /** One round against one side. */
    @FunctionalInterface
    public interface Trial {
        /** Returns a sample for each metric. Leaves the servers running, and no client connected. */
        List<Sample> run(Deployment servers, Timing timing) throws Exception;
    }

    /** A trial with one metric. */
    @FunctionalInterface
    public interface Probe {
        Sample run(Deployment servers, Timing timing) throws Exception;
    }

    public static Row of(String id, Effort effort, List<Metric> metrics, Trial trial) {
        return new Row(id, effort, metrics, trial, false);
    }

    public static Row of(String id, Effort effort, Metric metric, Probe probe) {
        return of(id, effort, List.of(metric), (servers, timing) -> List.of(probe.run(servers, timing)));
    }

    public Row withVariants() {
        return new Row(id, effort, metrics, trial, true);
    }

    /** For a cluster that may hold an election when it is thawed. */
    public Row settled() {
        Trial later = (servers, timing) -> {
            servers.settle();
            return trial.run(servers, timing);
        };
        return new Row(id, effort, metrics, later, variants);
    }

    /** This row with a delay on the ports where the nodes hear from each other. */
    public Row apart(Function<Node, List<Integer>> peerPorts) {
        Trial delayed = (servers, timing) -> {
            var delay = new PeerDelay(servers.ports(peerPorts));
            try (delay) {
                return settled().trial.run(servers, timing);
            }
        };
        List<Metric> renamed = metrics.stream()
                .map(metric -> metric.titled(PeerDelay.ROUND_TRIP_MS + " ms between nodes: " + metric.title()))
                .toList();
        return new Row(id, effort, renamed, delayed, variants);
    }
}
