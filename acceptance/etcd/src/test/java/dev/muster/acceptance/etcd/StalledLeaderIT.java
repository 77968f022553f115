package dev.muster.acceptance.etcd;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.etcd.api.PutRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("long")
class StalledLeaderIT {
    private static final long LEASE = 7;
    private static final long TTL_SECONDS = 5;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aLeaseThatIsKeptAliveThroughAFollowerOutlastsALeadersStall() throws Exception {
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            Node leader = cluster.leader();
            List<Node> follower = cluster.except(leader).subList(0, 1);
            Etcdctl etcdctl = Etcdctl.at(sandbox, Server.urls(follower, port));
            try (var grpc = new Grpc(follower.get(0).host(), port)) {
                grpc.grant(LEASE, TTL_SECONDS);
                Program keeper = etcdctl.start("lease keep-alive " + LEASE);
                grpc.put(PutRequest.newBuilder().setKey(copyFromUtf8("key")).setLease(LEASE));
                keeper.awaitOutput("keepalived");

                leader.pauseFor(Duration.ofSeconds(15));
                cluster.awaitWhole();
                Await.throughout(
                        Duration.ofSeconds(2 * TTL_SECONDS),
                        () -> assertThat(grpc.everything().getCount()).isOne());
                assertThat(keeper.isAlive()).as(keeper::output).isTrue();

                keeper.kill();
                eventually(() -> assertThat(grpc.everything().getCount()).isZero());
            }
        }
    }
}
