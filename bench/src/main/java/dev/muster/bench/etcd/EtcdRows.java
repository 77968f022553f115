package dev.muster.bench.etcd;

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
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Launcher;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.StatusResponse;
import java.nio.file.Path;
import java.util.List;

/** The rows beside the {@code etcd} on the path, and their targets. */
public final class EtcdRows {
    private static final Side PEER = new EtcdSide("etcd", List.of("etcd"));

    private EtcdRows() {}

    /** The kill comes last, as it leaves a cold node. */
    public static Suite speed(Path muster) {
        List<Row> rows = List.of(
                gets("etcd-get", Effort.of(60, 2), ClosedLoop.USUAL).settled(),
                gets("etcd-get-apart", Effort.of(5, 2), ClosedLoop.UNTARGETED).apart(EtcdSide::peerPorts),
                puts("etcd-put", Effort.of(150, 2), ClosedLoop.USUAL).settled().withVariants(),
                puts("etcd-put-apart", Effort.of(5, 2), ClosedLoop.UNTARGETED).apart(EtcdSide::peerPorts),
                Fanout.watchers("etcd-watchers", Watchers::measure),
                Row.of(
                        "etcd-leader-killed",
                        Effort.ROUNDS,
                        Metric.of("Leader killed to next write", Unit.MILLIS).target(2),
                        (servers, timing) -> leaderKilled(servers)));
        List<Side> musters =
                List.of(side("Muster on Raft", muster), side("Muster on ZAB", muster, "--set", "muster.consensus=zab"));
        return new Suite("etcd", "Three nodes beside etcd", 3, List.of(PEER), musters, rows);
    }

    public static Suite size(Path muster) {
        List<Row> rows = List.of(ManyKeys.row("etcd-100k", 100_000), ManyKeys.row("etcd-1m", 1_000_000));
        return new Suite(
                "etcd-size", "One large node beside etcd", 1, List.of(PEER), List.of(side("Muster", muster)), rows);
    }

    private static Side side(String name, Path muster, String... options) {
        return new EtcdSide(name, Launcher.command(muster, "etcd", options));
    }

    private static Row puts(String id, Effort effort, List<Level> levels) {
        return Row.of(
                id,
                effort,
                ClosedLoop.metrics("Put", levels),
                (servers, timing) -> Throughput.puts(servers, timing, levels));
    }

    private static Row gets(String id, Effort effort, List<Level> levels) {
        return Row.of(
                id,
                effort,
                ClosedLoop.metrics("Linearizable get", levels),
                (servers, timing) -> Throughput.gets(servers, timing, levels));
    }

    private static Sample leaderKilled(Deployment servers) throws Exception {
        var failover = new Failover(servers, EtcdRows::leads);
        try (var client = new Client(failover.followers(), 1)) {
            return failover.leaderKilled(follower -> client.start(follower, Client.PUT, Client.put(0)));
        }
    }

    private static boolean leads(Node node) {
        try (var client = new Client(List.of(node.port()))) {
            StatusResponse status = client.call(0, Client.STATUS, Nothing.getDefaultInstance());
            return status.getLeader() == status.getHeader().getMemberId();
        }
    }
}
