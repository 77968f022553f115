package dev.muster.bench.zookeeper;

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
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Muster beside the ZooKeeper that is on the benchmark's classpath. */
public final class ZooKeeperRows {
    private static final String SPEED = "zookeeper";
    private static final String SIZE = "zookeeper-size";

    /** The first warms the servers for the others. */
    private static final int[] IN_FLIGHT = {512, 64, 1};

    private ZooKeeperRows() {}

    public static Suite suite(Path musterFolder) {
        Side peer = new ZooCfgSide(
                "ZooKeeper",
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "org.apache.zookeeper.server.quorum.QuorumPeerMain"));
        Side muster = new ZooCfgSide(
                "Muster",
                List.of(musterFolder.toAbsolutePath().resolve("bin/muster").toString(), "zookeeper"));
        List<Row> rows = List.of(
                calls("setData", true),
                calls("getData", false),
                onThreeNodes(
                        "zookeeper-watchers",
                        List.of(
                                new Metric(
                                        "1,000 watchers of a znode: CPU for each event",
                                        Unit.MICROS,
                                        Unit.PER_SECOND,
                                        2),
                                untargeted("setData to the last of 1,000 watchers, p50", Unit.MILLIS)),
                        (servers, timing) -> new Fanout().measure(servers, timing)),
                onThreeNodes(
                        "zookeeper-leader-killed",
                        List.of(new Metric("Leader killed to a new session's first setData", Unit.MILLIS, null, 2)),
                        (servers, timing) -> List.of(leaderKilled(servers))),
                size(100_000),
                size(1_000_000),
                new Row(
                        "zookeeper-wide-parent",
                        SIZE,
                        1,
                        false,
                        List.of(
                                untargeted("Creates under one parent, up to 100,000", Unit.PER_SECOND),
                                untargeted("getChildren of 100,000, p50", Unit.MILLIS)),
                        (servers, timing) -> LargeTrees.wideParent(servers)));
        return new Suite(rows, peer, null, muster);
    }

    private static Row calls(String name, boolean writing) {
        List<Metric> metrics = new ArrayList<>();
        for (int inFlight : IN_FLIGHT) {
            String title = name + ", " + inFlight + " in flight";
            metrics.add(
                    new Metric(title, Unit.PER_SECOND, Unit.MICROS, inFlight > 1 ? 2 : writing ? 1 : Metric.NO_TARGET));
            if (!writing && inFlight > 1) metrics.add(new Metric(title + ": CPU", Unit.MICROS, null, 3));
        }
        return onThreeNodes(writing ? "zookeeper-set" : "zookeeper-get", metrics, (servers, timing) -> {
            List<Sample> samples = new ArrayList<>();
            try (var sessions = new Sessions()) {
                var load = new ClosedLoop(sessions, servers, writing);
                for (int inFlight : IN_FLIGHT) {
                    var meter = new Meter(
                            servers,
                            samples.isEmpty()
                                    ? timing
                                    : new Timing(false, timing.warmCapSeconds(), timing.measureSeconds()));
                    load.measure(meter, inFlight);
                    samples.add(meter.throughput());
                    if (!writing && inFlight > 1) samples.add(meter.cpu());
                }
            }
            return samples;
        });
    }

    /** A cluster that was just thawed may be about to hold an election, which closes connections. */
    private static Row onThreeNodes(String id, List<Metric> metrics, Row.Trial trial) {
        return new Row(id, SPEED, 3, false, metrics, (servers, timing) -> {
            Thread.sleep(1000);
            servers.awaitServing();
            return trial.run(servers, timing);
        });
    }

    private static Row size(int znodes) {
        String at = String.format(Locale.ROOT, " at %,d znodes", znodes);
        return new Row(
                "zookeeper-" + znodes,
                SIZE,
                1,
                false,
                List.of(
                        untargeted("Live heap" + at, Unit.MEGABYTES),
                        untargeted("Resident memory" + at, Unit.MEGABYTES),
                        untargeted("Restart" + at, Unit.MILLIS)),
                (servers, timing) -> LargeTrees.sizeAndRestart(servers, znodes));
    }

    private static Metric untargeted(String title, Unit unit) {
        return new Metric(title, unit, null, Metric.NO_TARGET);
    }

    /** Tries with a new session every 10 ms, so that no client's pause between its attempts is in the figure. */
    private static Sample leaderKilled(Deployment servers) throws Exception {
        List<Node> followers = new ArrayList<>();
        List<Node> leaders = new ArrayList<>();
        for (Node node : servers.nodes())
            (ZooCfgSide.report(node).contains("Mode: leader") ? leaders : followers).add(node);
        if (leaders.size() != 1) throw new IOException(leaders.size() + " nodes say that they lead");
        Node leader = leaders.get(0);
        var firstWriteNanos = new CompletableFuture<Long>();
        long killedNanos;
        try (var sessions = new Sessions()) {
            byte[] write = Requests.setData(Sessions.newParent(sessions.open(followers.get(0))), Requests.value(0));
            killedNanos = System.nanoTime();
            leader.kill();
            Await.until("a write", Duration.ofMinutes(1), Duration.ofMillis(10), () -> {
                Collections.rotate(followers, 1);
                var unused = sessions.open(followers.get(0))
                        .call(write, stat -> true)
                        .thenRun(() -> firstWriteNanos.complete(System.nanoTime()));
                return firstWriteNanos.isDone();
            });
        }
        leader.launch();
        servers.awaitServing();
        return Sample.of((firstWriteNanos.join() - killedNanos) / 1e6);
    }
}
