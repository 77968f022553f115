package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
        Prerequisites.requireOwnNetwork();
        int port = sandbox.freePort();
        List<String> addresses = new ArrayList<>();
        List<Program> nodes = new ArrayList<>();
        int quorumPort = sandbox.freePort() + 1001;
        for (int id = 1; id <= 3; id++) {
            Path data = sandbox.folder("data");
            Files.writeString(data.resolve("myid"), id + "\r\n");
            List<String> lines = new ArrayList<>(List.of(
                    "\uFEFF# As saved on Windows",
                    "tickTime = 2000 ",
                    "initLimit=10",
                    "muster.peer.secret=of this ensemble alone"));
            for (int n = 1; n <= 3; n++)
                lines.add("server.%d=127.0.1.%d:%d:3888;127.0.1.%d:%d".formatted(n, n, quorumPort, n, port));
            nodes.add(launch(data, lines));
            addresses.add("127.0.1." + id + ":" + port);
        }
        for (int i = 0; i < 3; i++) awaitServing(nodes.get(i), addresses.get(i));

        try (ZooKeeper writer = Clients.connect(addresses.get(0));
                ZooKeeper reader = Clients.connect(addresses.get(2))) {
            Clients.create(writer, "/shared", "by all three", CreateMode.PERSISTENT);
            eventually(() -> assertThat(Clients.read(reader, "/shared")).isEqualTo("by all three"));
        }
        nodes.forEach(Program::kill);
    }

    @Test
    void aPortOnEveryAddressNeedsAChoiceOnClientAuth() throws Exception {
        Prerequisites.requireOwnNetwork();
        assertThat(launch(sandbox.folder("data"), List.of("clientPort=" + sandbox.freePort()))
                        .awaitExit(1))
                .hasLineCount(1)
                .contains("muster.zookeeper.auth=open");
    }

    private static Program launch(Path data, List<String> lines) throws IOException {
        Path config = data.resolve("zoo.cfg");
        Files.writeString(config, String.join("\r\n", lines) + "\r\n\r\ndataDir=" + data);
        return sandbox.muster(sandbox.folder("home"), "zookeeper", config.toString());
    }

    private static void awaitServing(Program node, String address) {
        node.await(() -> assertThat(Servers.ask(address, "srvr")).contains("Mode:"));
    }
}
