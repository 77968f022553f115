package dev.muster.acceptance.operation;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.harness.SmallDisk;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Starting servers would starve the wire tests, which count seconds")
class FullDiskIT {
    private static final String CONTENT = "x".repeat(100_000);

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void durableWritesAreRefusedWhileTheRestGoesOnAndFreeingSpaceIsEnough() throws Exception {
        Path home = sandbox.folder("disk");
        var disk = new SmallDisk(sandbox, home, 48);
        Node node = sandbox.node().in(home).under(disk.wrapper()).start();
        NacosApi api = node.api();
        api.publish("before", "text");

        disk.fill();
        int accepted = 0;
        Reply refusal = api.tryPublish("config-0", CONTENT);
        while (refusal.status() == 200) {
            assertThat(++accepted).as("writes accepted on a full disk").isLessThan(500);
            refusal = api.tryPublish("config-" + accepted, CONTENT);
        }

        assertThat(refusal.status()).as(refusal::toString).isIn(500, 503, 507);
        assertThat(refusal.text()).containsIgnoringCase("disk");
        api.tryRead("config-" + accepted).hasStatus(404);
        assertThat(api.read("before")).isEqualTo("text");
        api.register("ephemeral", 8001);
        assertThat(api.ports("ephemeral")).containsExactly(8001);
        long linesLogged = node.program().output().lines().count();
        for (int i = 0; i < 100; i++) {
            api.tryPublish("before", CONTENT).hasStatus(refusal.status());
        }
        assertThat(node.program().output().lines().count() - linesLogged)
                .as("lines logged for 100 refusals")
                .isLessThan(10);

        disk.free();
        eventually(() -> api.publish("after", CONTENT));

        node.kill();
        node.start();
        assertThat(api.read("before")).isEqualTo("text");
        assertThat(api.read("after")).isEqualTo(CONTENT);
        for (int i = 0; i < accepted; i++) {
            assertThat(api.read("config-" + i)).isEqualTo(CONTENT);
        }
    }
}
