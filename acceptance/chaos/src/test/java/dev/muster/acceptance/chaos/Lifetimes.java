package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.acceptance.history.zookeeper.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooKeeper;

/**
 * An etcd lease and a ZooKeeper session that must outlast the faults, and one of each that is abandoned and must
 * expire, whatever the clocks do.
 */
final class Lifetimes implements AutoCloseable {
    /** Longer than a window, and shorter than the longest jump of a clock. */
    private static final int LASTING_SECONDS = 1800;

    private static final int DOOMED_SECONDS = 15;

    private final Stage stage;
    private final Sessions sessions;
    private final String lasting;
    private final String doomed;

    Lifetimes(Stage stage, String name) {
        this.stage = stage;
        sessions = new Sessions(stage.zooKeeperPort);
        lasting = "/" + name + "-lasting";
        doomed = "/" + name + "-doomed";
        try (Grpc etcd = stage.etcd(stage.nodes().get(0))) {
            eventually(() -> etcd.putLeased(lasting, LASTING_SECONDS));
            eventually(() -> etcd.putLeased(doomed, DOOMED_SECONDS));
        }
        Sessions.ensure(sessions.open(stage.nodes()), lasting, CreateMode.EPHEMERAL);
        ZooKeeper abandoned = sessions.open(stage.nodes(), DOOMED_SECONDS * 1000);
        Sessions.ensure(abandoned, doomed, CreateMode.EPHEMERAL);
        Sessions.abandon(abandoned);
    }

    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        for (Node node : stage.nodes()) {
            ZooKeeper client = sessions.open(List.of(node));
            try (Grpc etcd = stage.etcd(node)) {
                Set<String> lost = new TreeSet<>();
                eventually(() -> {
                    if (etcd.get(lasting).isEmpty()) lost.add("lease");
                    if (client.exists(lasting, false) == null) lost.add("session");
                    assertThat(etcd.get(doomed))
                            .as("%s in etcd on %s", doomed, node)
                            .isEmpty();
                    assertThat(client.exists(doomed, false))
                            .as("the znode %s on %s", doomed, node)
                            .isNull();
                });
                lost.forEach(owner -> findings.add(
                        new Finding(Finding.Kind.LOST, lasting, "its " + owner + " has ended on " + node)));
            }
        }
        return findings;
    }

    @Override
    public void close() {
        sessions.close();
    }
}
