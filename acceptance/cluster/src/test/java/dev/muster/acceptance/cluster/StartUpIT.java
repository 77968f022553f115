package dev.muster.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The slips that leave a cluster broken are named when a node starts. */
class StartUpIT extends Drill {
    @Test
    void aStandaloneRefusesAClusterConf() throws IOException {
        Node node = member().arguments().environment("MODE", "standalone");

        assertThat(node.refusal()).contains("cluster.conf lists 3 nodes", "standalone mode", "-m cluster");
    }

    @Test
    void aStandaloneRefusesAListInTheEnvironment() throws IOException {
        Node node = sandbox.node().environment("NACOS_SERVERS", "127.0.0.2:8848 127.0.0.3:8848");

        assertThat(node.refusal()).contains("NACOS_SERVERS", "lists 2 nodes", "standalone mode");
    }

    @Test
    void clusterModeNeedsAList() throws IOException {
        Node node = sandbox.node().environment("MODE", "cluster");

        assertThat(node.refusal()).contains("needs a member list", "cluster.conf");
    }

    @Test
    void clusterModeNeedsTheSecret() throws IOException {
        Node node = member();
        Files.delete(node.home().resolve("conf/application.properties"));

        assertThat(node.refusal()).contains("needs the peer secret", Cluster.SECRET_KEY, Cluster.SECRET_VALUE);
    }

    @Test
    void theGrpcPortInTheListIsNamed() throws IOException {
        Node node = member();
        Files.write(node.clusterConf(), List.of(node.address(), "127.0.0.3:9848", "127.0.0.4:9848"));

        assertThat(node.refusal()).contains("9848 is the gRPC port", "127.0.0.3:8848");
    }

    @Test
    void aNodeMustBeInItsOwnList() throws IOException {
        Node node = member();
        Files.write(node.clusterConf(), Files.readAllLines(node.clusterConf()).subList(1, 3));

        assertThat(node.refusal()).contains("missing from its own member list", "add " + node.address());
    }

    @Test
    void aWrongSecretIsNamedOnBothSidesAndNothingIsShared() throws Exception {
        try (Cluster cluster = sandbox.cluster(2)) {
            Node right = cluster.node(0);
            Node wrong = cluster.node(1).set(Cluster.SECRET_VALUE, "mistyped");
            right.launch();
            wrong.start();
            right.awaitReady();
            right.api().register("private", 8001);

            for (Node node : cluster.nodes()) {
                node.program().awaitOutput("the secret differs: " + Cluster.SECRET_KEY);
            }
            assertThat(right.command("doctor").awaitExit(1)).contains("Give every node the same " + Cluster.SECRET_KEY);
            assertThat(wrong.api().ports("private")).isEmpty();
            assertThat(wrong.program().output()).doesNotContain("mistyped");
        }
    }

    private Node member() throws IOException {
        return sandbox.cluster(3).node(0);
    }
}
