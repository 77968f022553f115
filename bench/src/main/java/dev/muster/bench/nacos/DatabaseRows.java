package dev.muster.bench.nacos;

import static dev.muster.bench.measure.Metric.NO_TARGET;
import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows whose servers keep their configs in MariaDB. The database's own CPU and memory are not counted. */
public final class DatabaseRows implements AutoCloseable {
    public static final String ROW_GROUP = "mariadb";

    private static final int SAMPLES = 100;
    private static final int NUMBER_WIDTH = 10;
    private static final double MEGABYTE = 1 << 20;

    private final MariaDbs databases = new MariaDbs();

    /** The side as these rows need it. */
    public Side side(Side product, Path distribution) {
        return new OnMariaDb(product, distribution, databases);
    }

    public List<Row> all() {
        var publish = new Metric("Three nodes and MariaDB: config publish", Unit.PER_SECOND, Unit.MICROS, 10);
        return List.of(
                new Row("mariadb-publish", ROW_GROUP, 3, false, List.of(publish), this::publish),
                start(10_000),
                start(100_000));
    }

    private List<Sample> publish(Deployment servers, Timing timing) throws Exception {
        var meter = new Meter(servers, timing);
        long before = databases.count(servers.node(0), "his_config_info");
        Writes.publish(servers, meter, CONFIG_BYTES);
        if (databases.count(servers.node(0), "his_config_info") - before
                < meter.tally().successes()) {
            throw new IOException("MariaDB holds fewer history rows than publishes were acknowledged");
        }
        return List.of(meter.throughput());
    }

    private Row start(int configs) {
        String title = String.format(Locale.ROOT, "%,d configs in MariaDB: ", configs);
        return new Row(
                "mariadb-start-" + configs / 1000 + "k",
                ROW_GROUP,
                1,
                false,
                List.of(
                        new Metric(title + "first start", Unit.MILLIS, null, NO_TARGET),
                        new Metric(title + "resident memory (live heap)", Unit.MEGABYTES, Unit.MEGABYTES, NO_TARGET),
                        new Metric(title + "restart", Unit.MILLIS, null, NO_TARGET),
                        new Metric(title + "memory after the restart", Unit.MEGABYTES, Unit.MEGABYTES, NO_TARGET)),
                (servers, timing) -> start(servers, timing, configs));
    }

    /** The server that it replaces was the unmeasured launch, which filled the page cache and any class archive. */
    private List<Sample> start(Deployment servers, Timing timing, int configs) throws Exception {
        Node node = servers.node(0);
        servers.install();
        databases.execute(node, """
                INSERT INTO config_info (data_id, group_id, tenant_id, type, content, md5)
                SELECT CONCAT('start-', seq), '%s', 'public', 'text', content, MD5(content)
                FROM (SELECT seq, CONCAT(LPAD(seq, %d, '0'), '%s') AS content FROM seq_1_to_%d) AS numbered
                """.formatted(GROUP, NUMBER_WIDTH, filler(), configs));
        Sample first = launch(servers, configs);
        Sample firstMemory = memory(node, timing);
        servers.stop();
        return List.of(first, firstMemory, launch(servers, configs), memory(node, timing));
    }

    /** Until the node is ready and has served configs from all over the table. */
    private static Sample launch(Deployment servers, int configs) throws Exception {
        long start = System.nanoTime();
        servers.launch();
        Await.until("the configs to be served", Duration.ofMinutes(10), Duration.ofMillis(20), () -> {
            NacosHttp.checkServing(servers.nodes());
            for (int number = configs; number > 0; number -= configs / SAMPLES) {
                String content = NacosHttp.call(
                        servers.node(0), "GET", "/nacos/v1/cs/configs?group=" + GROUP + "&dataId=start-" + number);
                if (!content.equals(String.format(Locale.ROOT, "%0" + NUMBER_WIDTH + "d", number) + filler())) {
                    return false;
                }
            }
            return true;
        });
        return Sample.of((System.nanoTime() - start) / 1e6);
    }

    private static Sample memory(Node node, Timing timing) throws Exception {
        Thread.sleep(timing.measureSeconds() * 1000L);
        return new Sample(node.residentBytes() / MEGABYTE, node.liveHeapBytes() / MEGABYTE, 0, true);
    }

    private static String filler() {
        return Fixtures.content(0, CONFIG_BYTES - NUMBER_WIDTH);
    }

    @Override
    public void close() throws IOException {
        databases.close();
    }
}
