package dev.muster.acceptance.zookeeper;

import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Other projects' programs, from the test classpath. */
public final class Jvm {
    private Jvm() {}

    public static Program start(Sandbox sandbox, Map<String, ?> systemProperties, String main, String... arguments)
            throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + sandbox.folder("tmp")));
        systemProperties.forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.add(main);
        command.addAll(List.of(arguments));
        return sandbox.run(main, command, Map.of("CLASSPATH", System.getProperty("java.class.path")));
    }
}
