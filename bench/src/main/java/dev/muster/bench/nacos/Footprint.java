package dev.muster.bench.nacos;

import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.time.Duration;
import java.util.List;

/** What a node costs from an empty home: the time to launch, memory when idle, and heap for each instance. */
final class Footprint {
    private static final int SERVICES = 500;
    private static final int OWNERS = 100;

    private Footprint() {}

    /** The server that it replaces was the unmeasured launch, which filled the page cache and any class archive. */
    static List<Sample> measure(Deployment servers, Timing timing) throws Exception {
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
        double launchMillis = (System.nanoTime() - start) / 1e6;
        servers.awaitServing();
        Thread.sleep(timing.measureSeconds() * 1000L);
        double residentMegabytes = node.residentBytes() / (double) (1 << 20);
        return List.of(Sample.of(launchMillis), Sample.of(residentMegabytes), Sample.of(heapPerInstance(node)));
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
