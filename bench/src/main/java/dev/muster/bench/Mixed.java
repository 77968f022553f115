package dev.muster.bench;

import dev.muster.bench.etcd.EtcdTenant;
import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Tally;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.nacos.Callbacks;
import dev.muster.bench.nacos.MusterSide;
import dev.muster.bench.nacos.Reads;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import dev.muster.bench.zookeeper.ZooKeeperTenant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What discovery feels of the other two protocols on the same node, when they do their heaviest work without a pause. */
final class Mixed {
    private static final int ETCD_OFFSET = 3;
    private static final int ZOOKEEPER_OFFSET = 4;

    private Mixed() {}

    static Suite suite(Path muster, int percent) {
        int keys = 1000 * percent;
        var side = new MusterSide(
                muster,
                "",
                node -> List.of(
                        "muster.etcd.port=" + (node.port() + ETCD_OFFSET),
                        "muster.zookeeper.port=" + (node.port() + ZOOKEEPER_OFFSET)));
        List<Metric> metrics = List.of(
                Metric.p99("Discovery alone: query"),
                Metric.p99("Discovery alone: register to callback"),
                Metric.p99("Beside the loads below: query"),
                Metric.p99("Beside the loads below: register to callback"),
                Metric.of(String.format(Locale.ROOT, "Unpaged etcd ranges of %,d keys", keys), Unit.PER_SECOND),
                Metric.of("Snapshots of the whole node", Unit.PER_SECOND),
                Metric.of("etcd puts", Unit.PER_SECOND),
                Metric.of("ZooKeeper setData", Unit.PER_SECOND));
        Row row = Row.of("all-protocols", Effort.of(8, 4), metrics, (servers, timing) -> run(servers, timing, keys));
        return new Suite("mixed", "Three protocols at once", 1, List.of(), List.of(side), List.of(row));
    }

    private static List<Sample> run(Deployment servers, Timing timing, int keys) throws Exception {
        Node node = servers.node(0);
        try (var etcd = new EtcdTenant(node.port() + ETCD_OFFSET, keys);
                var zooKeeper = new ZooKeeperTenant(node.port() + ZOOKEEPER_OFFSET)) {
            if (timing.first()) etcd.fill();
            List<Sample> samples = new ArrayList<>(discovery(servers, timing));
            List<Tally.Checked> loads = List.of(etcd::rangeAll, etcd::snapshot, etcd::put, zooKeeper::setData);
            List<Tally> tallies =
                    Stream.generate(Tally::new).limit(loads.size()).toList();
            long start = System.nanoTime();
            var running = new Workers(loads.size(), i -> tallies.get(i).count(loads.get(i)));
            try (running) {
                samples.addAll(discovery(servers, timing));
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            for (Tally tally : tallies)
                samples.add(new Sample(tally.successes() / seconds, Double.NaN, tally.failures(), true));
            return samples;
        }
    }

    private static List<Sample> discovery(Deployment servers, Timing timing) throws Exception {
        return List.of(Reads.queryLatency(servers, timing), Callbacks.register(servers, timing));
    }
}
