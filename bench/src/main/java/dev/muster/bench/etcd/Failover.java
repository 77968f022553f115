package dev.muster.bench.etcd;

import dev.muster.bench.measure.Sample;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.StatusResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The time from {@code kill -9} of the leader to the next write that is acknowledged. */
final class Failover {
    private Failover() {}

    /** Writes overlap, so that one that is stuck behind the old leader does not put a timeout in the figure. */
    static Sample leaderKilled(Deployment servers) throws Exception {
        Node leader = leader(servers);
        List<Node> followers =
                servers.nodes().stream().filter(node -> !node.equals(leader)).toList();
        try (var client = new Client(followers, 1)) {
            for (int i = 0; i < followers.size(); i++) client.call(i, Client.PUT, Client.put(i));
            var acknowledged = new CompletableFuture<Long>();
            var sent = new AtomicInteger();
            long start = System.nanoTime();
            leader.kill();
            Await.until("a write to succeed", Duration.ofMinutes(1), Duration.ofMillis(10), () -> {
                var unused = client.start(sent.getAndIncrement(), Client.PUT, Client.put(0))
                        .thenRun(() -> acknowledged.complete(System.nanoTime()));
                return acknowledged.isDone();
            });
            return Sample.of((acknowledged.join() - start) / 1e6);
        } finally {
            leader.kill();
            leader.launch();
            servers.awaitServing();
        }
    }

    private static Node leader(Deployment servers) throws Exception {
        // A cluster that was just thawed may be about to hold an election.
        Thread.sleep(3000);
        List<Node> leading = new ArrayList<>();
        try (var client = new Client(servers.nodes(), 1)) {
            Await.until("one node to lead", () -> {
                leading.clear();
                for (int i = 0; i < servers.nodes().size(); i++) {
                    StatusResponse status = client.call(i, Client.STATUS, Nothing.getDefaultInstance());
                    if (status.getLeader() == status.getHeader().getMemberId()) leading.add(servers.node(i));
                }
                return leading.size() == 1;
            });
        }
        return leading.get(0);
    }
}
