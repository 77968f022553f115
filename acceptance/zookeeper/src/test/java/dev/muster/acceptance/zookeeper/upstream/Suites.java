package dev.muster.acceptance.zookeeper.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.zookeeper.Jvm;
import dev.muster.acceptance.zookeeper.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Aims other projects' tests at a server of their own: Muster, or with {@code -Dmuster.oracle=true} the real ZooKeeper. */
final class Suites {
    /** Curator's tests of TTL nodes wait less than a second. */
    private static final int SWEEP_MS = 100;

    private Suites() {}

    /** {@code part} is from 1 to 3 for ZooKeeper's tests, and no two that run at once may share it. */
    static void java(Sandbox sandbox, String project, int part, List<String> classes) throws Exception {
        Program runner = Jvm.start(
                sandbox,
                Map.of(
                        Relay.TARGET_PROPERTY,
                        server(sandbox),
                        "zookeeper.serverCnxnFactory",
                        Relay.class.getName(),
                        "zookeeper.admin.enableServer",
                        false,
                        "zookeeper.preAllocSize",
                        64,
                        "build.test.dir",
                        sandbox.folder("build"),
                        // These two keep the ports that ZooKeeper's tests choose below the sandbox's.
                        "test.junit.threads",
                        100,
                        "zookeeper.junit.threadid",
                        part,
                        "org.slf4j.simpleLogger.defaultLogLevel",
                        "off"),
                Runner.class.getName(),
                Stream.concat(Stream.of(project), classes.stream()).toArray(String[]::new));
        finish(runner, project + "-" + part, "SUCCESSFUL ");
    }

    static void kazoo(Sandbox sandbox, Listing listing, List<String> modules) throws Exception {
        Prerequisites.requireCommand(sandbox, "/usr/bin/python3", "-c", "import kazoo.tests, mock, objgraph, pytest");
        Path plugins = sandbox.folder("plugins");
        Files.writeString(plugins.resolve("relayed_cluster.py"), Listing.resource("relayed_cluster.py"));
        var command = new ArrayList<>(List.of("/usr/bin/python3", "-B", "-m", "pytest", "-v", "--tb=short"));
        command.addAll(List.of("-p", "no:cacheprovider", "-p", "relayed_cluster"));
        command.addAll(List.of("-k", "not (" + String.join(" or ", listing.omitted()) + ")", "--pyargs"));
        command.addAll(modules);
        var environment = Map.of("PYTHONPATH", plugins.toString(), "RELAY_TARGET", server(sandbox));
        finish(sandbox.run("pytest", command, environment), "kazoo", " PASSED ");
    }

    private static String server(Sandbox sandbox) throws IOException {
        Prerequisites.requireOwnNetwork();
        return Boolean.getBoolean("muster.oracle")
                ? Servers.zooKeeper(sandbox, SWEEP_MS)
                : Servers.muster(sandbox, SWEEP_MS);
    }

    private static void finish(Program tests, String name, String passMark) throws Exception {
        Path record = Path.of("target", name + ".txt");
        do {
            Thread.sleep(500);
            Files.writeString(record, tests.output());
        } while (tests.isAlive());
        String output = tests.output();
        Files.writeString(record, output);
        long passed = output.lines().filter(line -> line.contains(passMark)).count();
        System.out.printf("%s: %d passed; each result is in %s%n", name, passed, record);
        tests.awaitExit(0);
        assertThat(passed).isPositive();
    }
}
