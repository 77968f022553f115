package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ThreeNodesIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void etcdctlSeesThreeMembersAndThenOneThatIsStopped() throws Exception {
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            Etcdctl first = Etcdctl.at(sandbox, Server.urls(List.of(cluster.node(0)), port));
            String[] urls = Server.urls(cluster.nodes(), port).split(",", -1);
            eventually(() -> assertThat(first.run("member list"))
                    .hasLineCount(3)
                    .contains(urls)
                    .doesNotContain("unstarted"));
            assertThat(first.run("endpoint health --cluster"))
                    .contains(Stream.of(urls).map(url -> url + " is healthy").toList());
            assertThat(first.run("endpoint status --cluster")).containsOnlyOnce(", true, ");
            first.run("put key 1");
            assertThat(Etcdctl.at(sandbox, urls[2]).value("key")).isEqualTo("1");

            Node next = cluster.except(cluster.leader()).get(0);
            String id = first.run("member list")
                    .lines()
                    .filter(line -> line.contains(next.host() + ":"))
                    .findAny()
                    .orElseThrow()
                    .split(",", -1)[0];
            Etcdctl.at(sandbox, String.join(",", urls)).run("move-leader", id);
            eventually(() -> assertThat(cluster.leader()).isSameAs(next));

            cluster.node(2).stop();
            cluster.leader();
            assertThat(first.run("member list")).hasLineCount(3).contains(urls);
            eventually(() -> assertThat(first.impatient().refusal("endpoint health --cluster"))
                    .contains(urls[0] + " is healthy", urls[1] + " is healthy", urls[2] + " is unhealthy"));
            assertThat(first.run("put key 2")).isEqualTo("OK");
        }
    }

    /** jetcd repeats no put, so each that is refused or cut off fails. */
    @Test
    void writersWithoutAPauseLoseNoCallToANodeThatStops() throws Exception {
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port);
                Client client = Client.builder()
                        .endpoints(Server.urls(cluster.nodes(), port).split(",", -1))
                        .build();
                var writers = new Loops()) {
            cluster.leader();
            var puts = new AtomicInteger();
            ByteSequence key = ByteSequence.from("key", UTF_8);
            for (int i = 0; i < 8; i++) {
                writers.repeat(() -> {
                    client.getKVClient().put(key, key).get();
                    puts.incrementAndGet();
                });
            }
            for (int round = 0; round < Integer.getInteger("muster.rounds", 1); round++) {
                int before = puts.get();
                eventually(() -> assertThat(puts).hasValueGreaterThan(before + 500));
                Node leader = cluster.leader();
                leader.stop();
                leader.start();
                writers.assertRunning();
            }
        }
    }
}
