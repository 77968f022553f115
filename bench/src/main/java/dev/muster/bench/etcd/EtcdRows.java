package dev.muster.bench.etcd;

import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Unit;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The rows beside the {@code etcd} on the path, and their targets. */
public final class EtcdRows {
    private static final String GROUP = "etcd";

    private EtcdRows() {}

    public static Suite suite(Path musterFolder) {
        String launcher = musterFolder.toAbsolutePath().resolve("bin/muster").toString();
        List<Metric> watchers = List.of(
                new Metric("Three nodes: CPU for each of 1,000 watchers", Unit.MICROS, Unit.PER_SECOND, 2),
                new Metric("Three nodes: one change to the last of them, p50", Unit.MILLIS, null, Metric.NO_TARGET));
        List<Metric> failover = List.of(new Metric("Leader killed to next write", Unit.MILLIS, null, 2));
        return new Suite(
                List.of(
                        new Row("etcd-put", GROUP, 3, false, throughput("put"), Throughput::puts),
                        new Row("etcd-get", GROUP, 3, false, throughput("linearizable get"), Throughput::gets),
                        new Row(
                                "etcd-watchers",
                                GROUP,
                                3,
                                false,
                                watchers,
                                (servers, timing) -> new Watchers().measure(servers, timing)),
                        new Row(
                                "etcd-leader-killed",
                                GROUP,
                                3,
                                false,
                                failover,
                                (servers, timing) -> List.of(Failover.leaderKilled(servers))),
                        manyKeys("etcd-100k-keys", 100_000),
                        manyKeys("etcd-1m-keys", 1_000_000)),
                new EtcdSide("etcd", List.of("etcd")),
                null,
                new EtcdSide("Muster", List.of(launcher, "etcd")));
    }

    private static List<Metric> throughput(String call) {
        return Throughput.IN_FLIGHT.stream()
                .map(inFlight -> new Metric(
                        "Three nodes: " + call + ", " + inFlight + " in flight",
                        Unit.PER_SECOND,
                        Unit.MICROS,
                        inFlight == 1 ? 1 : 2))
                .toList();
    }

    private static Row manyKeys(String id, int keys) {
        String size = String.format(Locale.ROOT, "%,d keys: ", keys);
        List<Metric> metrics = List.of(
                new Metric(size + "a page of " + ManyKeys.PAGE + ", p50", Unit.MILLIS, null, Metric.NO_TARGET),
                new Metric(size + "resident memory after loading", Unit.MEGABYTES, null, Metric.NO_TARGET),
                new Metric(size + "restart to first read", Unit.MILLIS, null, Metric.NO_TARGET),
                new Metric(size + "resident memory after the restart", Unit.MEGABYTES, null, Metric.NO_TARGET));
        return new Row(
                id, "etcd-keys", 1, false, metrics, (servers, timing) -> ManyKeys.measure(servers, timing, keys));
    }
}
