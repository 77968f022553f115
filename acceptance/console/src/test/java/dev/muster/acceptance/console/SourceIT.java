package dev.muster.acceptance.console;

import static dev.muster.acceptance.harness.Prerequisites.requireCommand;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the scripts of {@code package.json} on the console's front end: formatter and linter, types, and unit tests. */
@Tag("npm")
class SourceIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @BeforeAll
    static void install() throws IOException {
        requireCommand(sandbox, "npm", "--version");
        npm("ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
                .awaitExit(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lint", "types", "unit"})
    void passes(String script) throws IOException {
        Program check = npm("run", script);

        assertThat(check.awaitExit()).as(check::output).isZero();
    }

    private static Program npm(String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                "npm", "--prefix", Path.of("").toAbsolutePath().toString(), "--no-update-notifier", "--logs-max=0"));
        command.addAll(List.of(arguments));
        return sandbox.run("npm " + String.join(" ", arguments), command);
    }
}
