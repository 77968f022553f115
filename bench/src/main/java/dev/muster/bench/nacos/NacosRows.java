package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Failover;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Row.Probe;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Deployment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * The rows beside a Nacos with embedded storage, and their targets. A suite's first load warms the code that all share, and
 * those that leave the most behind in a server come last.
 */
public final class NacosRows {
    private static final int HOSTS = 10;
    private static final int MEGABYTE = 1 << 20;

    /** With more, publishes of a megabyte can wait longer than the 3 s that the SDK gives them. */
    private static final int LARGE_WRITERS = 2;

    private NacosRows() {}

    interface Load {
        void run(Deployment servers, Meter meter) throws Exception;
    }

    public static Suite oneNode(Path nacos, Path muster) {
        Effort later = Effort.of(30, 3);
        Effort large = Effort.of(8, 3);
        return suite(
                "one-node",
                "One node beside Nacos",
                1,
                nacos,
                muster,
                Footprint.ROW,
                cpu("query", Effort.of(45, 3), "gRPC query", 3, query(HOSTS)),
                cpu("register", later, "gRPC ephemeral register", 3, register(true)),
                cpu("config-get", later, "gRPC config get", 3, configGet(CONFIG_BYTES)),
                cpu("persistent", later, "gRPC persistent register", 3, register(false)),
                cpu("publish", later, "gRPC config publish", 10, publish(CONFIG_BYTES, Fixtures.CONNECTIONS)),
                http(
                        "http-config-get",
                        Effort.of(45, 2),
                        "HTTP config get",
                        (servers, meter) -> Reads.httpConfigGet(servers, meter, CONFIG_BYTES)),
                http(
                        "http-list",
                        Effort.of(30, 2),
                        "HTTP instance list",
                        (servers, meter) -> Reads.httpList(servers, meter, HOSTS)),
                http("http-register", Effort.of(30, 2), "HTTP register", Writes::httpRegister),
                callback("register-callback", "Register to callback", 50, Callbacks::register)
                        .withVariants(),
                callback("publish-callback", "Publish to callback", 5, Callbacks::publish),
                stale("stale", "Old value read right after a publish"),
                cpu("large-query", large, "gRPC query of 1,000 instances", Metric.NO_TARGET, query(1000)),
                cpu("large-get", large, "gRPC get of a 1 MB config", Metric.NO_TARGET, configGet(MEGABYTE)),
                cpu(
                        "large-publish",
                        large,
                        "gRPC publish of a 1 MB config",
                        Metric.NO_TARGET,
                        publish(MEGABYTE, LARGE_WRITERS)));
    }

    public static Suite threeNodes(Path nacos, Path muster) {
        return suite(
                "three-nodes",
                "Three nodes beside Nacos",
                3,
                nacos,
                muster,
                cpu("cluster-register", Effort.of(90, 3), "Ephemeral register", 5, register(true)),
                cpu("cluster-persistent", Effort.of(75, 3), "Persistent register", 5, register(false))
                        .settled(),
                callback("cluster-register-callback", "Register to callback across nodes", 50, Callbacks::register)
                        .withVariants(),
                callback("cluster-publish-callback", "Publish to callback across nodes", 5, Callbacks::publish),
                stale("cluster-stale", "Old value read on another node").settled(),
                Row.of(
                                "cluster-persistent-apart",
                                Effort.of(5, 2),
                                Metric.throughput("Persistent register"),
                                metered(register(false), Meter::throughput))
                        .apart(NacosHttp::peerPorts),
                fault("partition", "Partition healed to equal lists", 3, (servers, timing) -> Faults.partition(servers))
                        .withVariants(),
                fault(
                        "leader-frozen",
                        "Leader frozen to next persistent write",
                        Metric.NO_TARGET,
                        (servers, timing) -> Faults.failover(servers, Failover::leaderFrozen)),
                fault(
                        "leader-killed",
                        "Leader killed to next persistent write",
                        8,
                        (servers, timing) -> Faults.failover(servers, Failover::leaderKilled)));
    }

    private static Suite suite(String name, String title, int nodes, Path nacos, Path muster, Row... rows) {
        return new Suite(
                name, title, nodes, NacosSide.both(nacos, ""), List.of(new MusterSide(muster, "")), List.of(rows));
    }

    static Load register(boolean ephemeral) {
        return (servers, meter) -> Writes.register(servers, meter, ephemeral);
    }

    private static Load query(int hosts) {
        return (servers, meter) -> Reads.query(servers, meter, hosts);
    }

    private static Load configGet(int bytes) {
        return (servers, meter) -> Reads.configGet(servers, meter, bytes);
    }

    private static Load publish(int bytes, int writers) {
        return (servers, meter) -> Writes.publish(servers, meter, bytes, writers);
    }

    static Row cpu(String id, Effort effort, String title, double factor, Load load) {
        return Row.of(id, effort, Metric.cpu(title).target(factor), metered(load, Meter::cpu));
    }

    private static Row http(String id, Effort effort, String title, Load load) {
        return Row.of(id, effort, Metric.throughput(title).target(8), metered(load, Meter::throughput));
    }

    private static Row callback(String id, String title, double factor, Probe probe) {
        return Row.of(id, Effort.of(10, 4), Metric.p99(title).target(factor), probe);
    }

    private static Row stale(String id, String title) {
        return Row.of(id, Effort.ROUNDS, Metric.of(title, Unit.PERCENT).target(Metric.ZERO), Callbacks::staleReads);
    }

    private static Row fault(String id, String title, double factor, Probe probe) {
        return Row.of(id, Effort.ROUNDS, Metric.of(title, Unit.MILLIS).target(factor), probe);
    }

    private static Probe metered(Load load, Function<Meter, Sample> figure) {
        return (servers, timing) -> {
            var meter = new Meter(servers, timing);
            load.run(servers, meter);
            return figure.apply(meter);
        };
    }
}
