package dev.muster.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityTest {
    @TempDir
    Path folder;

    @Test
    void idsOutliveARestartAndTheRunDoesNot() throws IOException {
        Identity first = Identity.open(folder.resolve("new/data"));
        assertThat(first.clusterId()).isEmpty();
        ClusterId cluster = ClusterId.random();
        first.setClusterId(cluster);

        Identity second = Identity.open(folder.resolve("new/data"));
        assertThat(second.nodeId()).isEqualTo(first.nodeId());
        assertThat(second.clusterId()).contains(cluster);
        assertThat(second.runId()).isNotEqualTo(first.runId());
    }

    @Test
    void aDamagedOrNewerFileStopsTheStart() throws IOException {
        NodeId id = Identity.open(folder).nodeId();
        Path file = folder.resolve("identity");
        String text = Files.readString(file);

        Files.writeString(file, text.replace(id.toString(), new NodeId(id.value() ^ 1).toString()));
        assertThatIOException().isThrownBy(() -> Identity.open(folder)).withMessageContaining("damaged");
        Files.writeString(file, "");
        assertThatIOException().isThrownBy(() -> Identity.open(folder)).withMessageContaining("damaged");
        Files.writeString(file, "format=2");
        assertThatIOException().isThrownBy(() -> Identity.open(folder)).withMessageContaining("format 2");
        Files.writeString(file, text.replace("\n", " \r\n"));
        assertThat(Identity.open(folder).nodeId()).isEqualTo(id);
    }
}
