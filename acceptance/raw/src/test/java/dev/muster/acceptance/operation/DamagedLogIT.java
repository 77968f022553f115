package dev.muster.acceptance.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Starting servers would starve the wire tests, which count seconds")
class DamagedLogIT {
    private static final String MARKED = "marked record ".repeat(300);

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aHalfWrittenLastRecordIsDroppedAndLaterWritesLast() throws IOException {
        try (Node node = sandbox.node().start()) {
            node.api().publish("earlier", "kept");
            // The state file notes what was acknowledged, so it must not know of a write that power cut short.
            Path state = node.home().resolve("data/log/state");
            byte[] stateBefore = Files.readAllBytes(state);
            node.api().publish("torn", MARKED);
            node.kill();
            Files.write(state, stateBefore);
            byte[] bytes = Files.readAllBytes(segment(node));
            Arrays.fill(bytes, middleOfMarkedRecord(bytes), bytes.length, (byte) 0);
            Files.write(segment(node), bytes);

            node.start();
            node.api().publish("later", "kept too");
            node.kill();
            node.start();

            assertThat(node.api().read("earlier")).isEqualTo("kept");
            assertThat(node.api().read("later")).isEqualTo("kept too");
            node.api().tryRead("torn").hasStatus(404);
        }
    }

    @Test
    void damageInTheMiddleStopsTheStartAndNothingIsThrownAway() throws IOException {
        try (Node node = sandbox.node().start()) {
            node.api().publish("damaged", MARKED);
            node.api().publish("later", "kept");
            node.kill();
            Path segment = segment(node);
            byte[] sound = Files.readAllBytes(segment);
            byte[] damaged = sound.clone();
            damaged[middleOfMarkedRecord(damaged)] ^= 1;
            Files.write(segment, damaged);

            assertThat(node.refusal()).contains("damaged", segment.getFileName().toString());

            assertThat(segment).hasBinaryContent(damaged);
            Files.write(segment, sound);
            node.start();
            assertThat(node.api().read("damaged")).isEqualTo(MARKED);
            assertThat(node.api().read("later")).isEqualTo("kept");
        }
    }

    private static Path segment(Node node) {
        return node.home().resolve("data/log/wal-0000000001");
    }

    private static int middleOfMarkedRecord(byte[] segment) {
        int start = new String(segment, ISO_8859_1).indexOf(MARKED);
        assertThat(start).as("offset of the marked record").isPositive();
        return start + MARKED.length() / 2;
    }
}
