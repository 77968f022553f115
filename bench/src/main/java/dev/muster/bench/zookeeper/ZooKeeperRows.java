package dev.muster.bench.zookeeper;

import dev.muster.bench.measure.ClosedLoop;
import dev.muster.bench.measure.ClosedLoop.Level;
import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Failover;
import dev.muster.bench.measure.Fanout;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.measure.Values;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Launcher;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The rows beside the ZooKeeper that is on the benchmark's classpath, and their targets. */
public final class ZooKeeperRows {
    private static final List<Level> READS =
            List.of(new Level(512, 2, 3), new Level(64, 2, 3), new Level(1, Metric.NO_TARGET));

    private static final Side PEER = new ZooCfgSide(
            "ZooKeeper",
            List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    "org.apache.zookeeper.server.quorum.QuorumPeerMain"));

    private ZooKeeperRows() {}

    /** The kill comes last, as it leaves a cold node. */
    public static Suite speed(Path muster) {
        List<Row> rows = Stream.of(
                        Row.of(
                                        "zookeeper-set",
                                        Effort.of(45, 2),
                                        ClosedLoop.metrics("setData", ClosedLoop.USUAL),
                                        calls(true, ClosedLoop.USUAL))
                                .settled(),
                        Row.of(
                                        "zookeeper-get",
                                        Effort.of(10, 1),
                                        ClosedLoop.metrics("getData", READS),
                                        calls(false, READS))
                                .settled(),
                        Fanout.watchers("zookeeper-watchers", Watchers::measure),
                        Row.of(
                                        "zookeeper-set-apart",
                                        Effort.of(5, 2),
                                        ClosedLoop.metrics("setData", ClosedLoop.UNTARGETED),
                                        calls(true, ClosedLoop.UNTARGETED))
                                .apart(ZooCfgSide::peerPorts),
                        Row.of(
                                "zookeeper-leader-killed",
                                Effort.ROUNDS,
                                Metric.of("Leader killed to a new session's first write", Unit.MILLIS)
                                        .target(2),
                                (servers, timing) -> leaderKilled(servers)))
                .map(Row::withVariants)
                .toList();
        List<Side> musters =
                List.of(side("Muster on Raft", muster), side("Muster on ZAB", muster, "--set", "muster.consensus=zab"));
        return new Suite("zookeeper", "Three nodes beside ZooKeeper", 3, List.of(PEER), musters, rows);
    }

    public static Suite size(Path muster) {
        List<Row> rows = List.of(
                LargeTrees.size("zookeeper-100k", 100_000),
                LargeTrees.size("zookeeper-1m", 1_000_000),
                LargeTrees.wideParent("zookeeper-wide-parent"));
        List<Side> musters = List.of(side("Muster", muster));
        return new Suite("zookeeper-size", "One large node beside ZooKeeper", 1, List.of(PEER), musters, rows);
    }

    private static Side side(String name, Path muster, String... options) {
        return new ZooCfgSide(name, Launcher.command(muster, "zookeeper", options));
    }

    private static Row.Trial calls(boolean writing, List<Level> levels) {
        return (servers, timing) -> Throughput.measure(servers, timing, writing, levels);
    }

    /** Each try has a new session, so that no client's pause between its attempts is in the figure. */
    private static Sample leaderKilled(Deployment servers) throws Exception {
        var failover = new Failover(servers, ZooCfgSide::leads);
        List<Node> followers = failover.followers();
        try (var sessions = new Sessions()) {
            String path = Sessions.newParent(sessions.open(followers.get(0).port()));
            byte[] write = Requests.setData(path, Values.of(0));
            return failover.leaderKilled(
                    follower -> sessions.open(followers.get(follower).port()).call(write, stat -> true));
        }
    }
}
