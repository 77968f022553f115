package dev.muster.bench.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One server process, across its restarts. Its output is kept beside its home. */
public final class Node {
    public static final String HOST = "127.0.0.1";

    private final Path home;
    private final int port;
    private ProcessBuilder command = new ProcessBuilder();
    private @Nullable Process process;
    private boolean shouldRun;

    Node(Path home, int port) {
        this.home = home;
        this.port = port;
    }

    public Path home() {
        return home;
    }

    /** The main port. Each product finds its other ports by adding to it. */
    public int port() {
        return port;
    }

    public String address() {
        return HOST + ":" + port;
    }

    void install(Side side, List<Node> all) throws IOException {
        Shell.run("rm", "-rf", home.toString());
        Files.createDirectories(home.resolve("conf"));
        Path output = home.resolveSibling(home.getFileName() + ".log");
        command = side.install(this, all)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    }

    public void launch() throws IOException {
        process = command.start();
        shouldRun = true;
    }

    public long pid() {
        return process().pid();
    }

    boolean alive() {
        Process current = process;
        return current != null && current.isAlive();
    }

    boolean crashed() {
        return shouldRun && !alive();
    }

    public void freeze() throws IOException {
        signal("STOP");
    }

    public void thaw() throws IOException {
        signal("CONT");
    }

    /** Returns once the process is gone. */
    public void kill() {
        shouldRun = false;
        if (alive()) {
            process().destroyForcibly().onExit().join();
        }
    }

    void terminate() throws IOException {
        shouldRun = false;
        signal("TERM");
        thaw();
    }

    /** Kills the process if it takes longer than that. */
    void awaitEnd(Duration patience) throws InterruptedException {
        if (alive()) {
            process().waitFor(patience.toMillis(), TimeUnit.MILLISECONDS);
            kill();
        }
    }

    /** User and system time of all threads. */
    long cpuNanos() {
        return process()
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("the server in " + home + " has ended"))
                .toNanos();
    }

    /** The part of {@link #cpuNanos} that the JVM's living compiler threads have used. */
    long compilerNanos() throws IOException {
        long nanos = 0;
        try (var threads = Files.newDirectoryStream(Path.of("/proc/" + pid() + "/task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm"), ISO_8859_1).contains(" CompilerThre")) {
                        nanos += Long.parseLong(Shell.find("(\\d+)", Files.readString(thread.resolve("schedstat"))));
                    }
                } catch (IOException ignored) {
                    // The thread has just ended.
                }
            }
        }
        return nanos;
    }

    public long residentBytes() throws IOException {
        String status = Files.readString(Path.of("/proc/" + pid() + "/status"), UTF_8);
        return 1024 * Long.parseLong(Shell.find("VmRSS:\\s+(\\d+) kB", status));
    }

    /** The lesser of two readings, because the JVM skips the collection while native code pins an array. */
    public long liveHeapBytes() throws IOException {
        return Math.min(histogramBytes(), histogramBytes());
    }

    /** The histogram starts with a full collection and has the same format under every collector. */
    private long histogramBytes() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Shell.run(jcmd, Long.toString(pid()), "GC.class_histogram");
        return Long.parseLong(Shell.find("(?m)^Total\\s+\\d+\\s+(\\d+)", histogram));
    }

    private void signal(String name) throws IOException {
        if (alive()) Shell.signal(name, pid());
    }

    private Process process() {
        return Objects.requireNonNull(process, "not launched");
    }
}
