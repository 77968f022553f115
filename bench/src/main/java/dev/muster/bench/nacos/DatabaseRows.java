package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows whose servers keep their configs in MariaDB. The database's own CPU and memory are not counted. */
public final class DatabaseRows {
    private static final int SAMPLES = 100;
    private static final int NUMBER_WIDTH = 10;

    private DatabaseRows() {}

    public static Suite publishes(Path nacos, Path muster) {
        Metric metric = Metric.throughput("Config publish").target(10);
        return new Suite(
                "mariadb",
                "Three nodes and MariaDB beside Nacos",
                3,
                List.of(new OnMariaDb(new NacosSide(nacos, false, ""), nacos)),
                List.of(new OnMariaDb(new MusterSide(muster, ""), muster)),
                List.of(Row.of("mariadb-publish", Effort.of(150, 4), metric, DatabaseRows::publish)));
    }

    public static Suite starts(Path muster) {
        return new Suite(
                "mariadb-start",
                "A start from MariaDB",
                1,
                List.of(),
                List.of(new OnMariaDb(new MusterSide(muster, ""), muster)),
                List.of(start(10_000), start(100_000)));
    }

    private static Sample publish(Deployment servers, Timing timing) throws Exception {
        var database = (OnMariaDb) servers.side();
        var meter = new Meter(servers, timing);
        long before = database.count("his_config_info");
        Writes.publish(servers, meter, CONFIG_BYTES, Fixtures.CONNECTIONS);
        if (database.count("his_config_info") - before < meter.tally().successes()) {
            throw new IOException("MariaDB holds fewer history rows than publishes were acknowledged");
        }
        return meter.throughput();
    }

    private static Row start(int configs) {
        String title = String.format(Locale.ROOT, "%,d configs of 1 KB: ", configs);
        Metric memory = Metric.of(title + "resident memory", Unit.MEGABYTES).beside("live heap", Unit.MEGABYTES);
        return Row.of(
                "mariadb-start-" + configs / 1000 + "k",
                new Effort(1, 0, 2),
                List.of(
                        Metric.of(title + "first start", Unit.MILLIS),
                        memory,
                        Metric.of(title + "restart, from the local copy", Unit.MILLIS),
                        memory.titled(memory.title() + " after the restart")),
                (servers, timing) -> start(servers, timing, configs));
    }

    /** The server that it replaces was the unmeasured launch, which filled the page cache. */
    private static List<Sample> start(Deployment servers, Timing timing, int configs) throws Exception {
        Node node = servers.node(0);
        servers.install();
        ((OnMariaDb) servers.side()).execute("""
                INSERT INTO config_info (data_id, group_id, tenant_id, type, content, md5)
                SELECT CONCAT('start-', seq), '%s', 'public', 'text', content, MD5(content)
                FROM (SELECT seq, CONCAT(LPAD(seq, %d, '0'), '%s') AS content FROM seq_1_to_%d) AS numbered
                """.formatted(GROUP, NUMBER_WIDTH, filler(), configs));
        Sample first = launch(servers, configs);
        Sample firstMemory = memory(node, timing);
        servers.stop(Duration.ofMinutes(1));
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
        return Sample.millisSince(start);
    }

    private static Sample memory(Node node, Timing timing) throws Exception {
        Thread.sleep(timing.measureSeconds() * 1000L);
        return Sample.of(Unit.megabytes(node.residentBytes()), Unit.megabytes(node.liveHeapBytes()));
    }

    private static String filler() {
        return Fixtures.content(0, CONFIG_BYTES - NUMBER_WIDTH);
    }
}
