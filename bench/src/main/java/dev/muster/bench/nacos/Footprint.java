package dev.muster.bench.nacos;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.time.Duration;
import java.util.List;

/** What a node costs from an empty home: the time to launch, memory when idle, and heap for each instance. */
final class Footprint {
    static final Row ROW = Row.of(
            "footprint",
            Effort.of(0, 3),
            List.of(
                    Metric.of("Launch to first registration", Unit.MILLIS).target(7),
                    Metric.of("Idle resident memory", Unit.MEGABYTES).target(6),
                    Metric.of("Live heap per instance at 50,000", Unit.BYTES).target(2)),
            Footprint::measure);

    private static final int SERVICES = 500;
    private static final int OWNERS = 100;

    private Footprint() {}

    /** The server that it replaces was the unmeasured launch, which filled the page cache. */
    private static List<Sample> measure(Deployment servers, Timing timing) throws Exception {
        Node node = servers.node(0);
        servers.install();
        long start = System.nanoTime();
        servers.launch();
        Await.until(
                "a first registration",
                Duration.ofMinutes(3),
                Duration.ofMillis(10),
                () -> NacosHttp.call(node, "POST", Fixtures.instanceTarget("first", 0))
                        .equals("ok"));
        Sample launch = Sample.millisSince(start);
        servers.awaitServing();
        Thread.sleep(timing.measureSeconds() * 1000L);
        Sample resident = Sample.of(Unit.megabytes(node.residentBytes()));
        return List.of(launch, resident, Sample.of(heapPerInstance(node)));
    }

    private static double heapPerInstance(Node node) throws Exception {
        try (var client = new RawClient()) {
            List<RawConnection> owners = client.connect(node, OWNERS);
            // What the first use of this path loads is no cost of an instance.
            client.forEach(0, OWNERS, i -> owners.get(i).register("baseline", Fixtures.instance(i, 1, true)));
            long before = node.liveHeapBytes();
            int instances = SERVICES * OWNERS;
            client.forEach(
                    0,
                    instances,
                    i -> owners.get(i % OWNERS).register("heap-" + i / OWNERS, Fixtures.instance(i, i, true)));
            // Lets delayed pushes run, so that their tasks are not counted.
            Thread.sleep(2000);
            long after = node.liveHeapBytes();
            client.forEach(
                    0,
                    SERVICES,
                    i -> owners.get(0).query("heap-" + i).expecting(list -> Fixtures.hostsIn(list) == OWNERS));
            return (after - before) / (double) instances;
        }
    }
}
