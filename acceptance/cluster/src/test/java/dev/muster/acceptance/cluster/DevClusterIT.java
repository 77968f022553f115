package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code muster cluster dev} on its default ports, which are free in the tests' own network namespace. */
class DevClusterIT extends Drill {
    @Test
    void runsThreeNodesAndKeepsTheirDataWhenItIsStopped() throws Exception {
        Prerequisites.requireOwnNetwork();
        Path home = sandbox.folder("dev");
        Program first = start(home);
        assertThat(first.output()).contains("With 3 voters the cluster survives 1 failure");
        eventually(() -> assertThat(sandbox.muster(home, "doctor").awaitExit(0)).contains("127.0.0.1:8868"));
        assertThat(clients.config("127.0.0.1:8858").publishConfig("tried", GROUP, "out"))
                .isTrue();
        List<ProcessHandle> nodes =
                ProcessHandle.of(first.pid()).orElseThrow().children().toList();

        assertThat(first.stop()).isZero();

        assertThat(nodes).hasSize(3).noneMatch(ProcessHandle::isAlive);
        Program second = start(home);
        eventually(() -> assertThat(new Http("http://127.0.0.1:8868/nacos")
                        .get("/v1/cs/configs", "dataId", "tried", "group", GROUP)
                        .ok()
                        .text())
                .isEqualTo("out"));
        assertThat(second.stop()).isZero();
    }

    private Program start(Path home) throws IOException {
        Program dev = sandbox.muster(home, "cluster", "dev", "--nodes", "3");
        dev.awaitOutput("Point clients at 127.0.0.1:8848,127.0.0.1:8858,127.0.0.1:8868");
        return dev;
    }
}
