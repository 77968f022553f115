package dev.muster.bench.measure;

import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;

/** The time from a fault of the leader to the next write that is acknowledged. */
public final class Failover {
    private static final long PATIENCE_MS = 120_000;

    private final Deployment servers;
    private final Node leader;

    /** Asks a node whether it leads. */
    @FunctionalInterface
    public interface Leads {
        boolean test(Node node) throws Exception;
    }

    /** Waits until the cluster has one leader. */
    public Failover(Deployment servers, Leads leads) throws Exception {
        servers.settle();
        List<Node> leading = new ArrayList<>();
        Await.until("one node to lead", () -> {
            leading.clear();
            for (Node node : servers.nodes()) {
                if (leads.test(node)) leading.add(node);
            }
            return leading.size() == 1;
        });
        this.servers = servers;
        this.leader = leading.get(0);
    }

    public List<Node> followers() {
        return servers.nodes().stream().filter(node -> !node.equals(leader)).toList();
    }

    /** {@code write} starts a write to the follower with that index. The node is serving again afterwards. */
    public Sample leaderKilled(IntFunction<CompletionStage<?>> write) throws Exception {
        try {
            return nextWrite(write, () -> {
                leader.kill();
                return true;
            });
        } finally {
            leader.kill();
            leader.launch();
            servers.awaitServing();
        }
    }

    public Sample leaderFrozen(IntFunction<CompletionStage<?>> write) throws Exception {
        try {
            return nextWrite(write, () -> {
                leader.freeze();
                return true;
            });
        } finally {
            leader.thaw();
        }
    }

    /** Writes overlap, so that one that is stuck behind the old leader does not put a client's timeout in the figure. */
    private Sample nextWrite(IntFunction<CompletionStage<?>> write, Callable<?> fault) throws Exception {
        int followers = followers().size();
        for (int i = 0; i < followers; i++) Await.result(write.apply(i));
        var acknowledged = new CompletableFuture<Long>();
        long start = System.nanoTime();
        fault.call();
        for (int i = 0; !acknowledged.isDone(); i++) {
            long elapsedMillis = (System.nanoTime() - start) / 1_000_000;
            if (elapsedMillis > PATIENCE_MS) throw new TimeoutException("no write succeeded in two minutes");
            write.apply(i % followers).thenRun(() -> acknowledged.complete(System.nanoTime()));
            // Ever rarer, so that stuck writes do not use up a server's request threads; the error stays within 5%.
            Thread.sleep(Math.max(10, elapsedMillis / 20));
        }
        return Sample.of((acknowledged.join() - start) / 1e6);
    }
}
