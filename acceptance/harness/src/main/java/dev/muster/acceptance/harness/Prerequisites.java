package dev.muster.acceptance.harness;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** What a test needs of the machine. Without it the test is skipped, except under CI=true, where it fails. */
public final class Prerequisites {
    private Prerequisites() {}

    /** Requires that the command is installed and succeeds. */
    public static void requireCommand(Sandbox sandbox, String... command) {
        String name = String.join(" ", command);
        try {
            Program program = sandbox.run(name, List.of(command));
            if (program.awaitExit() != 0) {
                missing("`" + name + "` failed: " + program.output());
            }
        } catch (IOException e) {
            missing("`" + name + "` cannot run: " + e.getMessage());
        }
    }

    public static void missing(String reason) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            Assertions.fail(reason);
        }
        Assumptions.abort(reason);
    }
}
