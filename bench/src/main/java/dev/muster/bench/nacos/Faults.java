package dev.muster.bench.nacos;

import dev.muster.bench.measure.Sample;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Shell;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** How long a cluster takes to get over a fault. */
final class Faults {
    private static final String SERVICE = "failover";

    private Faults() {}

    static Sample leaderKilled(Deployment servers) throws Exception {
        Node leader = leader(servers);
        try {
            return nextWrite(servers, leader, leader::kill);
        } finally {
            leader.kill();
            leader.launch();
            servers.awaitServing();
        }
    }

    static Sample leaderFrozen(Deployment servers) throws Exception {
        Node leader = leader(servers);
        try {
            return nextWrite(servers, leader, leader::freeze);
        } finally {
            leader.thaw();
        }
    }

    /** Cuts every node off from the others, registers an instance on each, and times their meeting in every list. */
    static Sample partitionHealed(Deployment servers) throws Exception {
        int size = servers.nodes().size();
        String service = "partition-" + Fixtures.nextRevision();
        String ports = servers.nodes().stream()
                .flatMap(node -> NacosHttp.peerPorts(node).stream())
                .map(String::valueOf)
                .collect(Collectors.joining(", ", "{ ", " }"));
        try (var client = new RawClient()) {
            List<RawConnection> connections =
                    servers.nodes().stream().map(client::connect).toList();
            Shell.run(
                    "nft",
                    "table inet partition { chain cut { type filter hook input priority 0; tcp dport " + ports
                            + " drop; tcp sport " + ports + " drop; }; }");
            try {
                client.forEach(0, size, i -> connections.get(i).register(service, Fixtures.instance(i, 1, true)));
                // The length varies, or healing would always meet the same phase of the retry timers.
                Thread.sleep(ThreadLocalRandom.current().nextLong(10_000, 15_000));
                if (!allList(client, connections, service, 1)) {
                    throw new IllegalStateException("a node that is cut off must list its own instance alone");
                }
            } finally {
                Shell.run("nft", "delete table inet partition");
            }
            long start = System.nanoTime();
            Await.until(
                    "equal lists",
                    Duration.ofMinutes(2),
                    Duration.ofMillis(10),
                    () -> allList(client, connections, service, size));
            return Sample.of((System.nanoTime() - start) / 1e6);
        }
    }

    private interface Fault {
        void inject() throws Exception;
    }

    /** Writes overlap, so that one that is stuck behind the old leader does not put a client's timeout in the figure. */
    private static Sample nextWrite(Deployment servers, Node leader, Fault fault) throws Exception {
        try (var client = new RawClient()) {
            List<RawConnection> followers = servers.nodes().stream()
                    .filter(node -> !node.equals(leader))
                    .map(client::connect)
                    .toList();
            client.forEach(
                    0, followers.size(), i -> followers.get(i).register(SERVICE, Fixtures.instance(0, i, false)));
            var acknowledged = new CompletableFuture<Long>();
            long start = System.nanoTime();
            fault.inject();
            for (int i = 0; !acknowledged.isDone(); i++) {
                long elapsedMillis = (System.nanoTime() - start) / 1_000_000;
                if (elapsedMillis > 120_000) {
                    throw new TimeoutException("no write succeeded in two minutes");
                }
                RawConnection follower = followers.get(i % followers.size());
                client.start(() -> follower.register(SERVICE, Fixtures.instance(0, Fixtures.nextRevision(), false)))
                        .onSuccess(reply -> acknowledged.complete(System.nanoTime()));
                // Ever rarer, so that stuck writes do not use up Nacos's request threads; the error stays within 5%.
                Thread.sleep(Math.max(10, elapsedMillis / 20));
            }
            return Sample.of((acknowledged.join() - start) / 1e6);
        }
    }

    private static boolean allList(RawClient client, List<RawConnection> connections, String service, int hosts) {
        return connections.stream()
                .allMatch(connection -> Fixtures.hostsIn(client.await(() -> connection.query(service))) == hosts);
    }

    private static Node leader(Deployment servers) throws Exception {
        List<Node> all = servers.nodes();
        // A cluster that was just thawed may be about to hold an election.
        Thread.sleep(3000);
        Set<Node> named = new HashSet<>();
        Await.until("all nodes to name one leader", () -> {
            named.clear();
            for (Node node : all) {
                named.add(NacosHttp.leader(node, all));
            }
            return named.size() == 1;
        });
        return named.iterator().next();
    }
}
