package dev.muster.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One packaged server. Its home and ports outlast its processes, and a change of its settings counts from the next
 * start. One thread changes, starts and stops it; any thread may talk to it.
 */
public final class Node implements AutoCloseable {
    private final Sandbox sandbox;
    private final Path launcher;
    private final int port;
    private final Http http;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path home;
    private List<String> wrapper = List.of();
    private List<String> arguments = List.of();
    private @Nullable Program program;

    Node(Sandbox sandbox, Path launcher, Path home, int port) {
        this.sandbox = sandbox;
        this.launcher = launcher;
        this.home = home;
        this.port = port;
        this.http = new Http("http://127.0.0.1:" + port + "/nacos");
        settings.put("nacos.server.main.port", String.valueOf(port));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
    }

    public Node set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    public Node environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Further arguments of {@code muster server}. */
    public Node arguments(String... arguments) {
        this.arguments = List.of(arguments);
        return this;
    }

    /** A command to put before the launcher. It must {@code exec}, so that signals reach the server. */
    public Node under(List<String> wrapper) {
        this.wrapper = wrapper;
        return this;
    }

    public Node in(Path home) {
        this.home = home;
        return this;
    }

    /** Starts the process and waits for nothing. */
    public Program launch() throws IOException {
        var command = new ArrayList<>(wrapper);
        command.addAll(List.of(launcher.toString(), "server", "--home", home.toString()));
        settings.forEach((key, value) -> command.addAll(List.of("--set", key + "=" + value)));
        command.addAll(arguments);
        program = sandbox.run("muster on port " + port, command, environment);
        return program;
    }

    public void awaitReady() {
        program().await(() -> http.get("/v3/admin/core/state/readiness").ok());
    }

    public Node start() throws IOException {
        launch();
        awaitReady();
        return this;
    }

    /** Sends SIGTERM, which must end the server with status 0. */
    public void stop() {
        assertThat(program().stop()).as("exit status after SIGTERM").isZero();
    }

    public void kill() {
        program().kill();
    }

    @Override
    public void close() {
        if (program != null) {
            program.kill();
        }
    }

    /** The process that was launched last. */
    public Program program() {
        return Objects.requireNonNull(program, "The node was never launched");
    }

    public Path home() {
        return home;
    }

    public int port() {
        return port;
    }

    public int grpcPort() {
        return port + 1000;
    }

    /** The address as Nacos clients are given it. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    /** Paths are relative to {@code /nacos}. */
    public Http http() {
        return http;
    }

    public NacosApi api() {
        return new NacosApi(http);
    }
}
