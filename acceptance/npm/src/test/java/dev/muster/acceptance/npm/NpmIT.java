package dev.muster.acceptance.npm;

import static dev.muster.acceptance.harness.Prerequisites.requireCommand;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the scenarios in {@code src/test/node} on the npm package {@code nacos}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
class NpmIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private Node server;
    private Path project;

    @BeforeAll
    void install() throws IOException {
        requireCommand(sandbox, "node", "--version");
        requireCommand(sandbox, "npm", "--version");
        project = sandbox.folder("project");
        for (String file : List.of("package.json", "package-lock.json", "scenarios.js")) {
            Files.copy(Path.of("src/test/node", file), project.resolve(file));
        }
        Program npm = sandbox.run(
                "npm ci",
                List.of(
                        "npm",
                        "ci",
                        "--prefix",
                        project.toString(),
                        "--prefer-offline",
                        "--ignore-scripts",
                        "--no-audit",
                        "--no-fund",
                        "--no-update-notifier",
                        "--logs-max=0"));
        server = sandbox.node().set(Node.AUTH_ENABLED, true).start();
        server.addUser("node", "secret", ":*:*", "rw");
        npm.awaitExit(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"naming", "config"})
    void passes(String scenario) throws IOException {
        Program script = sandbox.run(
                scenario, List.of("node", project.resolve("scenarios.js").toString(), scenario, server.address()));

        assertThat(script.awaitExit()).isZero();
        assertThat(script.output()).contains("Passed " + scenario);
    }
}
