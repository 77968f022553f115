package dev.muster.acceptance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * The folder, ports and processes of one test class, which registers it in a static {@code @RegisterExtension} field.
 * It prints what the processes wrote when a test fails, and leaves nothing behind. Any thread.
 */
public final class Sandbox implements BeforeAllCallback, AfterAllCallback, TestWatcher {
    static final String SMALL_JVM = "-Xmx256m";

    private static final int PROGRAMS_PRINTED = 8;

    private final List<Program> programs = new CopyOnWriteArrayList<>();
    private final List<PortLease> leases = new CopyOnWriteArrayList<>();
    private final Thread onInterruptedBuild = new Thread(() -> programs.forEach(Program::kill));
    private final boolean asShipped;
    private @Nullable Path root;

    /** Launches from the shared {@link Distribution}, whose JVM starts quickly. Tests must not write there. */
    public Sandbox() {
        this(false);
    }

    private Sandbox(boolean asShipped) {
        this.asShipped = asShipped;
    }

    /** Launches from an unchanged copy of its own, for tests of the scripts, or of the JVM options that users get. */
    public static Sandbox asShipped() {
        return new Sandbox(true);
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        // The space makes every test a test of the launcher's quoting.
        root = Files.createTempDirectory("muster acceptance");
        Runtime.getRuntime().addShutdownHook(onInterruptedBuild);
        if (asShipped) {
            Distribution.unpack(this, distribution());
        } else {
            Distribution.prepareShared(this);
        }
    }

    /** A server with its own empty home and its own ports, not yet started. */
    public Node node() throws IOException {
        return node(freePort());
    }

    Node node(int port) throws IOException {
        return new Node(this, launcher(), folder("home"), port);
    }

    /** Nodes that list one another, not yet started. */
    public Cluster cluster(int size) throws IOException {
        return new Cluster(this, size);
    }

    /** Starts {@code muster ARGUMENTS} with this {@code MUSTER_HOME}. */
    public Program muster(Path home, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(launcher().toString()));
        command.addAll(List.of(arguments));
        return run(
                "muster " + String.join(" ", arguments),
                command,
                Map.of(
                        "MUSTER_HOME", home.toString(),
                        "JAVA_HOME", System.getProperty("java.home"),
                        "JAVA_OPTS", SMALL_JVM));
    }

    /** Runs a tool that must succeed, and returns its output. */
    public String execute(String... command) throws IOException {
        Program tool = run(String.join(" ", command), List.of(command));
        String output = tool.awaitExit(0);
        programs.remove(tool);
        return output;
    }

    /** A port that is this sandbox's to listen on, as are the ports that a server derives from it. */
    public int freePort() throws IOException {
        PortLease lease = PortLease.take();
        leases.add(lease);
        return lease.port();
    }

    public Path folder(String prefix) throws IOException {
        return Files.createTempDirectory(root(), prefix);
    }

    public Program run(String name, List<String> command) throws IOException {
        return run(name, command, Map.of());
    }

    public Program run(String name, List<String> command, Map<String, String> environment) throws IOException {
        var builder = new ProcessBuilder(command).directory(root().toFile());
        builder.environment().putAll(environment);
        var program = new Program(name, builder, Files.createTempFile(root(), "output", ".txt"));
        programs.add(program);
        return program;
    }

    /** Runs a class of the test classpath in its own JVM, which claims 127.0.0.1 and has a temporary home folder. */
    public Program java(Class<?> main, Map<String, ?> systemProperties) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + folder("user"),
                "-Djava.io.tmpdir=" + folder("tmp"),
                "-Dcom.alibaba.nacos.client.local.ip=127.0.0.1",
                "-Dcom.alibaba.nacos.client.naming.local.ip=127.0.0.1"));
        systemProperties.forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.add(main.getName());
        return run(main.getSimpleName(), command, Map.of("CLASSPATH", System.getProperty("java.class.path")));
    }

    @Override
    public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
        printOutput(context);
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        if (context.getExecutionException().isPresent()) {
            printOutput(context);
        }
        programs.forEach(Program::kill);
        Runtime.getRuntime().removeShutdownHook(onInterruptedBuild);
        for (PortLease lease : leases) {
            lease.close();
        }
        delete(root());
    }

    static void delete(Path folder) throws IOException {
        try (var files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** Prints the programs that still run and the last few that were started. */
    private void printOutput(ExtensionContext context) {
        var text = new StringBuilder("===== Output of the programs behind " + context.getDisplayName() + "\n");
        List<Program> all = List.copyOf(programs);
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).isAlive() || i >= all.size() - PROGRAMS_PRINTED) {
                text.append(all.get(i).describe());
            }
        }
        System.err.print(text);
    }

    private Path launcher() {
        return distribution().resolve("bin/muster");
    }

    public Path distribution() {
        return asShipped ? root().resolve("distribution") : Distribution.shared();
    }

    private Path root() {
        return Objects.requireNonNull(root, "Register the sandbox in a static field");
    }
}
