package dev.muster.bench.nacos;

import static dev.muster.bench.measure.Metric.NO_TARGET;
import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;

import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Deployment;
import java.util.List;
import java.util.function.Function;

/** Every row with its target, in the order of running: those that leave the most behind in a server come last. */
public final class NacosRows {
    private static final int HOSTS = 10;
    private static final int LARGE_CONFIG_BYTES = 100 * 1024;

    private NacosRows() {}

    interface Load {
        void run(Deployment servers, Meter meter) throws Exception;
    }

    private interface Probe {
        Sample run(Deployment servers, Timing timing) throws Exception;
    }

    public static List<Row> all() {
        return List.of(
                new Row(
                        "footprint",
                        "memory",
                        1,
                        false,
                        List.of(
                                new Metric("Launch to first registration", Unit.MILLIS, null, 7),
                                new Metric("Idle resident memory", Unit.MEGABYTES, null, 6),
                                new Metric("Live heap per instance at 50,000", Unit.BYTES, null, 2)),
                        Footprint::measure),
                cpu("query", "grpc", 1, "gRPC query", 3, (servers, meter) -> Reads.query(servers, meter, HOSTS)),
                cpu("register", "grpc", 1, "gRPC ephemeral register", 3, register(true)),
                cpu("config-get", "grpc", 1, "gRPC config get", 3, configGet(CONFIG_BYTES)),
                cpu("persistent", "grpc", 1, "gRPC persistent register", 3, register(false)),
                cpu("publish", "grpc", 1, "gRPC config publish", 10, publish(CONFIG_BYTES)),
                http(
                        "http-config-get",
                        "HTTP config get",
                        (servers, meter) -> Reads.httpConfigGet(servers, meter, CONFIG_BYTES)),
                http("http-list", "HTTP instance list", (servers, meter) -> Reads.httpList(servers, meter, HOSTS)),
                http("http-register", "HTTP register", Writes::httpRegister),
                p99("register-callback", 1, "Register to callback", 50, Callbacks::register),
                p99("publish-callback", 1, "Publish to callback", 5, Callbacks::publish),
                stale("stale", 1, "Old value read right after a publish"),
                cpu(
                        "large-query",
                        "large",
                        1,
                        "gRPC query of 1,000 instances",
                        NO_TARGET,
                        (servers, meter) -> Reads.query(servers, meter, 1000)),
                cpu("large-get", "large", 1, "gRPC get of a 100 KB config", NO_TARGET, configGet(LARGE_CONFIG_BYTES)),
                cpu(
                        "large-publish",
                        "large",
                        1,
                        "gRPC publish of a 100 KB config",
                        NO_TARGET,
                        publish(LARGE_CONFIG_BYTES)),
                cpu("cluster-register", "cluster-grpc", 3, "Three nodes: ephemeral register", 5, register(true)),
                cpu("cluster-persistent", "cluster-grpc", 3, "Three nodes: persistent register", 5, register(false)),
                p99("cluster-register-callback", 3, "Register to callback across nodes", 50, Callbacks::register),
                p99("cluster-publish-callback", 3, "Publish to callback across nodes", 5, Callbacks::publish),
                stale("cluster-stale", 3, "Old value read on another node"),
                fault(
                        "leader-killed",
                        "Leader killed to next persistent write",
                        8,
                        false,
                        (servers, timing) -> Faults.leaderKilled(servers)),
                fault(
                        "leader-frozen",
                        "Leader frozen to next persistent write",
                        NO_TARGET,
                        false,
                        (servers, timing) -> Faults.leaderFrozen(servers)),
                fault(
                        "partition",
                        "Partition healed to equal lists",
                        3,
                        true,
                        (servers, timing) -> Faults.partitionHealed(servers)));
    }

    static Load register(boolean ephemeral) {
        return (servers, meter) -> Writes.register(servers, meter, ephemeral);
    }

    private static Load configGet(int bytes) {
        return (servers, meter) -> Reads.configGet(servers, meter, bytes);
    }

    private static Load publish(int bytes) {
        return (servers, meter) -> Writes.publish(servers, meter, bytes);
    }

    static Row cpu(String id, String group, int nodes, String title, double factor, Load load) {
        var metric = new Metric(title + ", CPU", Unit.MICROS, Unit.PER_SECOND, factor);
        return row(id, group, nodes, false, metric, metered(load, Meter::cpu));
    }

    private static Row http(String id, String title, Load load) {
        var metric = new Metric(title, Unit.PER_SECOND, Unit.MICROS, 8);
        return row(id, "http", 1, false, metric, metered(load, Meter::throughput));
    }

    private static Row p99(String id, int nodes, String title, double factor, Probe probe) {
        var metric = new Metric(title + ", p99", Unit.MILLIS, Unit.MILLIS, factor);
        return row(id, latencyGroup(nodes), nodes, true, metric, probe);
    }

    private static Row stale(String id, int nodes, String title) {
        var metric = new Metric(title, Unit.PERCENT, null, Metric.ZERO);
        return row(id, latencyGroup(nodes), nodes, false, metric, Callbacks::staleReads);
    }

    private static Row fault(String id, String title, double factor, boolean timers, Probe probe) {
        return row(id, "faults", 3, timers, new Metric(title, Unit.MILLIS, null, factor), probe);
    }

    private static String latencyGroup(int nodes) {
        return nodes == 1 ? "latency" : "cluster-latency";
    }

    private static Probe metered(Load load, Function<Meter, Sample> figure) {
        return (servers, timing) -> {
            var meter = new Meter(servers, timing);
            load.run(servers, meter);
            return figure.apply(meter);
        };
    }

    private static Row row(String id, String group, int nodes, boolean timers, Metric metric, Probe probe) {
        return new Row(
                id, group, nodes, timers, List.of(metric), (servers, timing) -> List.of(probe.run(servers, timing)));
    }
}
