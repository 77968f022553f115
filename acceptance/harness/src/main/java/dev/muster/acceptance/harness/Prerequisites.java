package dev.muster.acceptance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Requires that this JVM runs in a network namespace that was made for it. */
    public static void requireOwnNetwork() throws IOException {
        Path network = Path.of("/proc/self/ns/net");
        if (!Files.isSymbolicLink(network)
                || !Files.readSymbolicLink(network).toString().equals(System.getenv("MUSTER_TEST_NETWORK"))) {
            missing("the tests have no network namespace of their own: `unshare --map-root-user --net"
                    + " ip link set lo up` must work, and Failsafe's jvm must be harness/own-network/bin/java");
        }
    }

    public static void missing(String reason) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            Assertions.fail(reason);
        }
        Assumptions.abort(reason);
    }
}
