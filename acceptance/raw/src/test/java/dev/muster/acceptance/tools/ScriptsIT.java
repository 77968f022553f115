package dev.muster.acceptance.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code startup.sh} and {@code shutdown.sh}. */
class ScriptsIT {
    @RegisterExtension
    static final Sandbox sandbox = Sandbox.asShipped();

    private Node node;
    private Path pidFile;

    @BeforeEach
    void makeHome() throws IOException {
        Prerequisites.requireCommand(sandbox, "ps");
        node = sandbox.node();
        pidFile = node.home().resolve("logs/muster.pid");
        Files.writeString(
                Files.createDirectory(node.home().resolve("conf")).resolve("application.properties"),
                "nacos.server.main.port=%d\nnacos.console.port=%d\n".formatted(node.port(), node.consolePort()));
    }

    @AfterEach
    void leaveNoNode() throws IOException {
        if (node != null) run(0, "shutdown.sh");
    }

    @Test
    void aNodeIsReadyWhenStartedAndGoneWhenStopped() throws IOException {
        assertThat(run(0, "startup.sh", "-m", "standalone")).contains("is ready", "runs as process");
        node.http().get("/v3/admin/core/state/readiness").ok();
        String pid = Files.readString(pidFile).strip();

        assertThat(run(1, "startup.sh", "-m", "standalone")).contains("already runs, as process " + pid);
        // With no password anywhere but in the file that the node has made.
        assertThat(run(0, "muster", "config", "list", "--json")).isEqualTo("[]\n");

        assertThat(run(0, "shutdown.sh")).contains("has stopped");
        assertThat(pidFile).doesNotExist();
        assertThat(Files.readString(node.home().resolve("logs/muster.log"))).contains("told to stop");

        // The log still says that the last run was ready.
        assertThat(run(1, "startup.sh"))
                .contains("needs a member list", "-m standalone")
                .doesNotContain("is ready");
        assertThat(pidFile).doesNotExist();
    }

    @Test
    void aStaleIdNeverGetsAnotherProgramKilled() throws IOException {
        Program other = sandbox.run("sleep", List.of("sleep", "600"));
        Files.createDirectories(pidFile.getParent());
        Files.writeString(pidFile, other.pid() + "\n");

        assertThat(run(0, "shutdown.sh")).contains("No node");

        assertThat(other.isAlive()).isTrue();
    }

    @Test
    void aWrongCommandLineIsNamed() throws IOException {
        assertThat(run(2, "startup.sh", "standalone")).contains("unexpected argument 'standalone'");
        assertThat(run(2, "startup.sh", "-m")).contains("-m needs a value");
    }

    private String run(int status, String script, String... arguments) throws IOException {
        var command = new ArrayList<>(
                List.of(sandbox.distribution().resolve("bin").resolve(script).toString()));
        command.addAll(List.of(arguments));
        var environment = new HashMap<>(Commands.smallJvm());
        environment.put("MUSTER_HOME", node.home().toString());
        return sandbox.run(script, command, environment).awaitExit(status);
    }
}
