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
    private static final String ENGINES = "engines";
    private static final String SIZE = "zookeeper-size";

    private static final int[] IN_FLIGHT = {512, 64, 1};

    private ZooKeeperRows() {}

    public static Suite suite(Path musterFolder) {
        List<Row> rows = new ArrayList<>(speed(SPEED));
        rows.add(size(100_000));
        rows.add(size(1_000_000));
        rows.add(new Row(
                "zookeeper-wide-parent",
                SIZE,
                1,
                false,
                List.of(
                        untargeted("Creates under one parent, up to 100,000", Unit.PER_SECOND),
                        untargeted("getChildren of 100,000, p50", Unit.MILLIS)),
                (servers, timing) -> LargeTrees.wideParent(servers)));
        return new Suite(rows, peer(), null, muster("Muster", musterFolder));
    }

    /** The rows of speed again, with Muster on each of its engines. */
    public static Suite engines(Path musterFolder) {
        return new Suite(
                speed(ENGINES),
                peer(),
                null,
                muster("Muster on Raft", musterFolder),
                muster("Muster on ZAB", musterFolder, "--set", "muster.consensus=zab"));
    }

    private static Side peer() {
        return new ZooCfgSide(
                "ZooKeeper",
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "org.apache.zookeeper.server.quorum.QuorumPeerMain"));
    }

    private static Side muster(String name, Path folder, String... options) {
        List<String> program = new ArrayList<>(
                List.of(folder.toAbsolutePath().resolve("bin/muster").toString(), "zookeeper"));
        Collections.addAll(program, options);
        return new ZooCfgSide(name, program);
    }

    /** The kill comes last, as it leaves a cold node. */
    private static List<Row> speed(String group) {
        return List.of(
                calls(group, true),
                calls(group, false),
                onThreeNodes(
                        group,
                        "watchers",
                        List.of(
                                new Metric(
                                        "1,000 watchers of a znode: CPU for each event",
                                        Unit.MICROS,
                                        Unit.PER_SECOND,
                                        2),
                                untargeted("setData to the last of 1,000 watchers, p50", Unit.MILLIS)),
                        (servers, timing) -> new Fanout().measure(servers, afterWrites(timing))),
                onThreeNodes(
                        group,
                        "leader-killed",
                        List.of(new Metric("Leader killed to a new session's first setData", Unit.MILLIS, null, 2)),
                        (servers, timing) -> List.of(leaderKilled(servers))));
    }

    /** Reads and events run far less code than writes, and share some of it, so they get a quarter of the warm-up. */
    private static Timing afterWrites(Timing timing) {
        return new Timing(timing.first(), Math.max(1, timing.warmCapSeconds() / 4), timing.measureSeconds());
    }

    private static Row calls(String group, boolean writing) {
        List<Metric> metrics = new ArrayList<>();
        for (int inFlight : IN_FLIGHT) {
            String title = (writing ? "setData, " : "getData, ") + inFlight + " in flight";
            metrics.add(
                    new Metric(title, Unit.PER_SECOND, Unit.MICROS, inFlight > 1 ? 2 : writing ? 1 : Metric.NO_TARGET));
            metrics.add(new Metric(title + ": p99", Unit.MICROS, Unit.MICROS, Metric.NO_TARGET));
            if (!writing && inFlight > 1) metrics.add(new Metric(title + ": CPU", Unit.MICROS, null, 3));
        }
        return onThreeNodes(group, writing ? "set" : "get", metrics, (servers, timing) -> {
            List<Sample> samples = new ArrayList<>();
            try (var sessions = new Sessions()) {
                var load = new ClosedLoop(sessions, servers, writing);
                var warming = new Meter(servers, writing ? timing : afterWrites(timing));
                load.warm(warming, IN_FLIGHT);
                if (warming.tally().failures() > 0) throw new IOException("calls failed during the warm-up");
                for (int inFlight : IN_FLIGHT) {
                    var meter = new Meter(servers, new Timing(false, timing.warmCapSeconds(), timing.measureSeconds()));
                    load.measure(meter, inFlight);
                    samples.add(meter.throughput());
                    samples.add(load.latency(meter, timing.measureSeconds()));
                    if (!writing && inFlight > 1) samples.add(meter.cpu());
                }
            }
            return samples;
        });
    }

    /** A cluster that was just thawed may be about to hold an election, which closes connections. */
    private static Row onThreeNodes(String group, String name, List<Metric> metrics, Row.Trial trial) {
        return new Row(group + "-" + name, group, 3, false, metrics, (servers, timing) -> {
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
