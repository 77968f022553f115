package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With the heap that a 1 GB container gives by default, too much is refused and the server lives on. */
class SmallHeapIT {
    @RegisterExtension
    static final Sandbox sandbox = Sandbox.asShipped();

    private static String firstRefusal(IntFunction<Reply> write) {
        return IntStream.rangeClosed(1, 5000)
                .mapToObj(write)
                .filter(reply -> reply.status() != 200)
                .findFirst()
                .orElseThrow()
                .hasStatus(503)
                .text();
    }

    @Test
    void durableDataStopsAtItsQuota() throws IOException {
        try (Node node = sandbox.node().environment("JAVA_OPTS", "-Xmx256m").start()) {
            String metadata = "k=" + "v".repeat(60_000);
            node.api().tryPublish("huge", "x".repeat(30_000_000)).hasStatus(413);
            node.api().createUnprobed("stored");

            assertThat(firstRefusal(
                            port -> node.api().tryRegister("stored", port, "ephemeral", false, "metadata", metadata)))
                    .contains("muster.naming.quota-bytes");
            assertThat(firstRefusal(n -> node.api().tryPublish("c" + n, "x".repeat(1_000_000))))
                    .contains("muster.config.quota-bytes");

            node.api().publish("c1", "smaller");
            assertThat(node.api().read("c1")).isEqualTo("smaller");
        }
    }
}
