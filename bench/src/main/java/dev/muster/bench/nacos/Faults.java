package dev.muster.bench.nacos;

import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.bench.measure.Failover;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Shell;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** How long a cluster takes to get over a fault. */
final class Faults {
    private static final String SERVICE = "failover";

    private Faults() {}

    interface Fault {
        Sample inject(Failover failover, IntFunction<CompletionStage<?>> write) throws Exception;
    }

    static Sample failover(Deployment servers, Fault fault) throws Exception {
        var failover = new Failover(servers, node -> NacosHttp.allFollow(node, servers.nodes()));
        try (var client = new RawClient()) {
            List<RawConnection> followers =
                    failover.followers().stream().map(client::connect).toList();
            return fault.inject(failover, follower -> {
                Instance instance = Fixtures.instance(0, Fixtures.nextRevision(), false);
                return client.start(() -> followers.get(follower).register(SERVICE, instance))
                        .toCompletionStage();
            });
        }
    }

    /** Cuts every node off from the others, registers an instance on each, and times their meeting in every list. */
    static Sample partition(Deployment servers) throws Exception {
        int size = servers.nodes().size();
        String service = Fixtures.newName("partition");
        String ports = servers.ports(NacosHttp::peerPorts).stream()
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
            return Sample.millisSince(start);
        }
    }

    private static boolean allList(RawClient client, List<RawConnection> connections, String service, int hosts) {
        return connections.stream()
                .allMatch(connection -> Fixtures.hostsIn(client.await(() -> connection.query(service))) == hosts);
    }
}
