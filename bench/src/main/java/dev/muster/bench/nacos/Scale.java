package dev.muster.bench.nacos;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Deployment;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Fills one node to a tenth of its stated limits and then to all of them, and restarts it. A failed call ends the round. */
public final class Scale {
    private static final int PER_SERVICE = 100;
    private static final int INSTANCES_EACH = 100;
    private static final int CONFIGS_EACH = 10;

    private final Deployment servers;
    private final RawClient client;
    private final List<RawConnection> open = new ArrayList<>();
    private long liveHeap;

    private Scale(Deployment servers, RawClient client) {
        this.servers = servers;
        this.client = client;
    }

    public static Suite suite(Path muster, int percent) {
        List<Row> rows = List.of(
                Roll.row("small-roll", 5 * percent, percent),
                Roll.row("roll", 50 * percent, 10 * percent),
                fill(100 * percent));
        return new Suite("scale", "Scale", 1, List.of(), List.of(new MusterSide(muster, "-Xmx1g")), rows);
    }

    private static Row fill(int connections) {
        List<Metric> metrics = new ArrayList<>();
        metrics.addAll(costs(connections, "gRPC connections"));
        metrics.addAll(costs(INSTANCES_EACH * connections, "instances"));
        metrics.addAll(costs(CONFIGS_EACH * connections, "configs of 1 KB"));
        metrics.add(Metric.of("Live heap with all of these", Unit.MEGABYTES).beside("resident", Unit.MEGABYTES));
        metrics.add(Metric.of("SIGTERM to exit, with all of these", Unit.MILLIS));
        metrics.add(Metric.of("Launch to ready, after that", Unit.MILLIS));
        return Row.of("fill", Effort.ONCE, metrics, (servers, timing) -> {
            servers.startAfresh();
            try (var client = new RawClient()) {
                return new Scale(servers, client).measure(connections);
            }
        });
    }

    private static List<Metric> costs(int count, String kind) {
        String title = String.format(Locale.ROOT, "%,d %s: ", count, kind);
        return List.of(
                Metric.of(title + "CPU for each", Unit.MICROS).beside("first tenth", Unit.MICROS),
                Metric.of(title + "heap for each", Unit.BYTES).beside("first tenth", Unit.BYTES));
    }

    private List<Sample> measure(int connections) throws Exception {
        List<Double> tenth = grow(connections / 10);
        List<Double> rest = grow(connections);
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < rest.size(); i++) samples.add(Sample.of(rest.get(i), tenth.get(i)));
        samples.add(Sample.of(
                Unit.megabytes(liveHeap), Unit.megabytes(servers.node(0).residentBytes())));

        long signalled = System.nanoTime();
        long launched = servers.restart();
        samples.add(Sample.of((launched - signalled) / 1e6));
        samples.add(Sample.millisSince(launched));
        RawConnection reader = client.connect(servers.node(0));
        client.forEach(
                0, CONFIGS_EACH * connections, i -> reader.read("scale-" + i).expecting(content(i)::equals));
        return samples;
    }

    /** Each connection brings instances, in as many services, and configs. Returns the costs of the three kinds. */
    private List<Double> grow(int to) throws IOException {
        int from = open.size();
        int added = to - from;
        // A connection holds one instance of a service, so a small run has smaller services.
        int size = added % PER_SERVICE == 0 ? PER_SERVICE : 10;
        String prefix = "scale-" + from + "-";
        liveHeap = servers.node(0).liveHeapBytes();
        List<Double> costs = new ArrayList<>(step(added, () -> open.addAll(client.connect(servers.node(0), added))));
        IntFunction<Future<?>> register = i -> open.get(from + i % added)
                .register(prefix + i / size, Fixtures.instance(INSTANCES_EACH * from + i, i, true));
        costs.addAll(step(INSTANCES_EACH * added, () -> client.forEach(0, INSTANCES_EACH * added, register)));
        IntFunction<Future<?>> publish = i -> open.get(i % to).publish("scale-" + i, content(i));
        costs.addAll(step(CONFIGS_EACH * added, () -> client.forEach(CONFIGS_EACH * from, CONFIGS_EACH * to, publish)));
        client.forEach(
                0,
                added,
                i -> open.get(from + i).query(prefix + i % 10).expecting(list -> Fixtures.hostsIn(list) == size));
        return costs;
    }

    /** The server's CPU and the growth of its heap, for each item. */
    private List<Double> step(int items, Runnable add) throws IOException {
        long heap = liveHeap;
        long cpu = servers.cpuNanos();
        add.run();
        double cpuMicros = (servers.cpuNanos() - cpu) / 1e3;
        liveHeap = servers.node(0).liveHeapBytes();
        return List.of(cpuMicros / items, (liveHeap - heap) / (double) items);
    }

    private static String content(int number) {
        return Fixtures.content(number, Fixtures.CONFIG_BYTES);
    }
}
