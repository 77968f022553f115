package dev.muster.acceptance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;

/** A child process whose two output streams go to one file. Any thread. */
public final class Program {
    private static final int LINES_DESCRIBED = 60;
    private static final int CHARS_PER_LINE = 400;

    private final String name;
    private final Process process;
    private final Path output;

    Program(String name, ProcessBuilder builder, Path output) throws IOException {
        this.name = name;
        this.output = output;
        this.process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the assertion to hold, but no longer than the program lives. */
    public void await(ThrowingRunnable assertion) {
        Await.patiently().failFast(name + " has exited", () -> !isAlive()).untilAsserted(assertion);
    }

    public void awaitOutput(String text) {
        await(() -> assertThat(output()).contains(text));
    }

    /** Returns the exit status. */
    public int awaitExit() {
        Await.patiently().alias(name + " exits").until(() -> !isAlive());
        return process.exitValue();
    }

    /** Returns the output of a program that must end with this status. */
    public String awaitExit(int status) {
        assertThat(awaitExit()).as(this::describe).isEqualTo(status);
        return output();
    }

    /** Sends SIGTERM and returns the exit status. */
    public int stop() {
        process.destroy();
        return awaitExit();
    }

    /** Sends SIGKILL, also to its children, and waits until the process is gone. */
    public void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    String describe() {
        var text =
                new StringBuilder("----- " + name + (isAlive() ? "" : ", exit status " + process.exitValue()) + "\n");
        List<String> lines = output().lines().toList();
        for (String line : lines.subList(Math.max(0, lines.size() - LINES_DESCRIBED), lines.size())) {
            text.append(line, 0, Math.min(line.length(), CHARS_PER_LINE)).append('\n');
        }
        return text.toString();
    }
}
