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
    /** How often a test may run before it counts as failed. */
    static final int TRIES = 3;

    private Suites() {}

    /** The one that the project's tests have built in. */
    static String superLogin(String project) {
        return project.equals("curator") ? "curator-test" : Servers.SUPER_LOGIN;
    }

    /** {@code part} is from 1 to 3 for ZooKeeper's tests, and no two that run at once may share it. */
    static void java(Sandbox sandbox, String project, int part, int sweepMs, List<String> classes) throws Exception {
        Program runner = Jvm.start(
                sandbox,
                Map.of(
                        Relay.TARGET_PROPERTY,
                        server(sandbox, project, sweepMs),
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
        String name = project + "-" + part;
        report(name, record(runner, name, ""), "SUCCESSFUL ", "FAILED ");
        runner.awaitExit(0);
    }

    static void kazoo(Sandbox sandbox, Listing listing, List<String> modules) throws Exception {
        Prerequisites.requireCommand(sandbox, "/usr/bin/python3", "-c", "import kazoo.tests, mock, objgraph, pytest");
        Path plugins = sandbox.folder("plugins");
        Files.writeString(plugins.resolve("relayed_cluster.py"), Listing.resource("relayed_cluster.py"));
        var command = new ArrayList<>(List.of("/usr/bin/python3", "-B", "-m", "pytest", "-v", "--tb=short"));
        command.addAll(List.of("-p", "relayed_cluster", "-o", "cache_dir=" + plugins, "--last-failed"));
        command.addAll(List.of("-k", "not (" + String.join(" or ", listing.omitted()) + ")", "--pyargs"));
        command.addAll(modules);
        var environment =
                Map.of("PYTHONPATH", plugins.toString(), "RELAY_TARGET", server(sandbox, "kazoo", Servers.NO_SWEEP_MS));
        String output = "";
        Program tests;
        int tries = 0;
        do {
            tests = sandbox.run("pytest", command, environment);
            output = record(tests, "kazoo", output);
        } while (tests.awaitExit() != 0 && ++tries < TRIES);
        report("kazoo", output, " PASSED ", " FAILED ");
        tests.awaitExit(0);
    }

    private static String server(Sandbox sandbox, String project, int sweepMs) throws IOException {
        Prerequisites.requireOwnNetwork();
        return Boolean.getBoolean("muster.oracle")
                ? Servers.zooKeeper(sandbox, sweepMs, superLogin(project))
                : Servers.muster(sandbox, sweepMs, superLogin(project));
    }

    /** Keeps the output in a file while the tests run, and returns it behind what came {@code before}. */
    private static String record(Program tests, String name, String before) throws Exception {
        while (true) {
            boolean ended = !tests.isAlive();
            String output = before + tests.output();
            Files.writeString(Path.of("target", name + ".txt"), output);
            if (ended) return output;
            Thread.sleep(500);
        }
    }

    private static void report(String name, String output, String passMark, String failMark) {
        long passed = output.lines().filter(line -> line.contains(passMark)).count();
        long failed = output.lines().filter(line -> line.contains(failMark)).count();
        System.out.printf("%s: %d passed, and %d tries failed; see target/%1$s.txt%n", name, passed, failed);
        assertThat(passed).as(output).isPositive();
    }
}
