package dev.muster.acceptance.tools;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@code muster} against one node from a home that knows nothing of it. */
record Commands(Sandbox sandbox, Node node) {
    Program start(Map<String, String> environment, String... arguments) throws IOException {
        var command = new ArrayList<>(
                List.of(sandbox.distribution().resolve("bin/muster").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--address", node.address()));
        var variables = new HashMap<>(smallJvm());
        variables.put("MUSTER_PASSWORD", Node.ADMIN_PASSWORD);
        variables.putAll(environment);
        return sandbox.run("muster " + String.join(" ", arguments), command, variables);
    }

    /** The output of a command that must exit with this status. */
    String run(int status, String... arguments) throws IOException {
        return start(Map.of(), arguments).awaitExit(status);
    }

    static Map<String, String> smallJvm() {
        return Map.of(
                "JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }
}
