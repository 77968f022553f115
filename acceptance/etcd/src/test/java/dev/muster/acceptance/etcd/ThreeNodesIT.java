package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.util.List;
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
}
