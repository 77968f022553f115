package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.assertRefusesWrites;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code muster snapshot}, and a standalone's data as the start of a cluster. */
class BackupIT extends Drill {
    @Test
    void aSnapshotFromTheLastSurvivorFoundsANewCluster() throws Exception {
        Path online = sandbox.folder("backups").resolve("online backup");
        Path last = online.resolveSibling("last backup");
        DurableData early;
        DurableData late;
        String formerCluster;
        try (Cluster cluster = sandbox.cluster(3).start()) {
            Node survivor = cluster.except(cluster.leader()).get(0);
            formerCluster = survivor.status().path("clusterId").asText();
            early = DurableData.writtenThrough(survivor, "early");
            assertThat(survivor.command("snapshot", "save", online.toString()).awaitExit(0))
                    .contains("Saved " + online)
                    .doesNotContain("majority");
            late = DurableData.writtenThrough(survivor, "late");

            cluster.except(survivor).forEach(Node::kill);
            assertRefusesWrites(List.of(survivor), 3);
            assertThat(survivor.command("snapshot", "save", last.toString()).awaitExit(0))
                    .contains("could not reach a majority");
        }

        try (Cluster cluster = sandbox.cluster(3)) {
            Node seed = cluster.node(1);
            assertThat(seed.command("snapshot", "inspect", last.toString()).awaitExit(0))
                    .contains("The checksums are right", Files.size(last) + " bytes", "may lack the latest writes");
            seed.command("snapshot", "restore", last.toString()).awaitExit(0);
            cluster.start();

            early.awaitOn(cluster.nodes());
            late.awaitOn(cluster.nodes());
            assertThat(seed.status().path("clusterId").asText()).isNotEmpty().isNotEqualTo(formerCluster);
            DurableData.writtenThrough(cluster.node(0), "new").awaitOn(cluster.nodes());
        }

        try (Cluster cluster = sandbox.cluster(1)) {
            cluster.node(0).command("snapshot", "restore", online.toString()).awaitExit(0);
            cluster.start();

            early.awaitOn(cluster.nodes());
            awaitPorts(cluster.nodes(), late.name());
        }
    }

    @Test
    void aDamagedSnapshotIsRefusedAndNoDataIsOverwritten() throws IOException {
        Path file = sandbox.folder("backups").resolve("backup");
        try (Node node = sandbox.node().start()) {
            DurableData.writtenThrough(node, "saved");
            node.command("snapshot", "save", file.toString(), "-a", node.address())
                    .awaitExit(0);
            assertThat(node.command("snapshot", "restore", file.toString()).awaitExit(1))
                    .contains("in use");
            node.stop();
            assertThat(node.command("snapshot", "restore", file.toString()).awaitExit(1))
                    .contains("is not empty");
        }
        byte[] whole = Files.readAllBytes(file);
        Node empty = sandbox.node();

        Files.write(file, Arrays.copyOf(whole, whole.length - 1));
        assertThat(empty.command("snapshot", "inspect", file.toString()).awaitExit(1))
                .contains(file.toString(), "cut short");

        whole[new String(whole, StandardCharsets.ISO_8859_1).indexOf("content of saved")] ^= 1;
        Files.write(file, whole);
        for (String command : List.of("inspect", "restore")) {
            assertThat(empty.command("snapshot", command, file.toString()).awaitExit(1))
                    .contains(file.toString(), "fails its checksum")
                    .hasLineCount(1);
        }
        assertThat(empty.home().resolve("data/log")).doesNotExist();
    }

    @Test
    void aStandalonesDataGrowsIntoACluster() throws IOException {
        try (Cluster cluster = sandbox.cluster(3);
                Node standalone = sandbox.node().start()) {
            DurableData data = DurableData.writtenThrough(standalone, "from-the-standalone");
            standalone.stop();
            Node seed = cluster.node(2);
            Files.move(standalone.home().resolve("data"), seed.home().resolve("data"));

            cluster.start();

            data.awaitOn(cluster.nodes());
            seed.kill();
            DurableData.writtenThrough(cluster.leader(), "without-the-first").awaitOn(cluster.except(seed));
        }
    }
}
