package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code muster zookeeper}. */
class ZooCfgIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void anEnsembleStartsFromItsZooCfg() throws Exception {
        try (var ensemble = new Ensemble(sandbox, 1, 3)) {
            ensemble.addToAll("muster.peer.secret=of this ensemble alone").startMuster(Map.of());
            try (ZooKeeper writer = Clients.connect(ensemble.address(1));
                    ZooKeeper reader = Clients.connect(ensemble.address(3))) {
                Clients.create(writer, "/shared", "by all three", CreateMode.PERSISTENT);
                eventually(() -> assertThat(Clients.read(reader, "/shared")).isEqualTo("by all three"));
            }
        }
    }

    @Test
    void aPortOnEveryAddressNeedsAChoiceOnClientAuth() throws Exception {
        Prerequisites.requireOwnNetwork();
        Path data = sandbox.folder("data");
        Path file = Files.writeString(
                data.resolve("zoo.cfg"), "\uFEFFclientPort=" + sandbox.freePort() + "\r\ndataDir=" + data);
        assertThat(sandbox.muster(data, "zookeeper", file.toString()).awaitExit(1))
                .hasLineCount(1)
                .contains("muster.zookeeper.auth=open");
    }
}
