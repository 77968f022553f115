package dev.muster.acceptance.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
    public static final String ADMIN = "nacos";
    public static final String ADMIN_PASSWORD = "password-of-the-tests";
    public static final String AUTH_ENABLED = "nacos.core.auth.enabled";

    private final Session session = new Session(() -> http().anonymous());
    private final Sandbox sandbox;
    private final Path launcher;
    private final int port;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> environment = new HashMap<>();
    private volatile String host = "127.0.0.1";
    private volatile Http root;
    private Path home;
    private List<String> wrapper = List.of();
    private List<String> arguments = List.of();
    private volatile @Nullable Program program;

    Node(Sandbox sandbox, Path launcher, Path home, int port) {
        this.sandbox = sandbox;
        this.launcher = launcher;
        this.home = home;
        this.port = port;
        this.root = new Http("http://" + address()).in(session);
        settings.put("nacos.server.main.port", String.valueOf(port));
        settings.put("nacos.console.port", String.valueOf(consolePort()));
        environment.put("MUSTER_ADMIN_PASSWORD", ADMIN_PASSWORD);
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        consensus(Consensus.ofThisRun());
    }

    /** Runs this engine, whichever the rest of the run is on. */
    public Node consensus(Consensus engine) {
        unset(Consensus.SETTING);
        settings.putAll(engine.settings());
        return this;
    }

    public int consolePort() {
        return port + 1;
    }

    public Node set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    public Node unset(String key) {
        settings.remove(key);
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

    /** Where the node is expected to listen. */
    void on(String host) {
        this.host = host;
        this.root = new Http("http://" + address()).in(session);
    }

    /** Puts the wall clock ahead, or behind if the duration is negative. */
    public Node skew(Duration ahead) throws IOException {
        environment.putAll(FakeTime.environment(ahead));
        return this;
    }

    /** Like {@link #skew}, but once the node has started with it, a further call moves the running node's clock. */
    public Node setClock(Duration ahead) throws IOException {
        Path file = home.resolve("clock");
        Files.move(Files.writeString(home.resolve("clock.tmp"), FakeTime.offset(ahead)), file, ATOMIC_MOVE);
        environment.putAll(FakeTime.following(file));
        return this;
    }

    /** Starts the process and waits for nothing. */
    public Program launch() throws IOException {
        var command = new ArrayList<>(wrapper);
        command.addAll(List.of(launcher.toString(), "server", "--home", home.toString()));
        settings.forEach((key, value) -> command.addAll(List.of("--set", key + "=" + value)));
        command.addAll(arguments);
        program = sandbox.run("muster on " + address(), command, environment);
        return program;
    }

    public void awaitReady() {
        program().await(() -> http().get("/v3/admin/core/state/readiness").ok());
    }

    public Node start() throws IOException {
        launch();
        awaitReady();
        return this;
    }

    /** Launches a server that must refuse to start, and returns the one line that it prints. */
    public String refusal() throws IOException {
        assertThat(launch().awaitExit()).as("exit status").isNotZero();
        String output = program().output();
        assertThat(output).hasLineCount(1).doesNotContain("Exception");
        return output;
    }

    /** Sends SIGTERM, which must end the server with status 0. */
    public void stop() {
        assertThat(program().stop()).as("exit status after SIGTERM").isZero();
    }

    public void kill() {
        program().kill();
    }

    /** Freezes the process with SIGSTOP. Its connections stay open. */
    public void pause() throws IOException {
        signal("STOP");
    }

    public void resume() throws IOException {
        signal("CONT");
    }

    /** In one command, so that a busy test JVM does not stretch the pause. */
    public void pauseFor(Duration time) throws IOException {
        sandbox.execute(
                "sh",
                "-c",
                "kill -STOP %1$s; sleep %2$s; kill -CONT %1$s"
                        .formatted(program().pid(), time.toMillis() / 1000.0));
    }

    private void signal(String name) throws IOException {
        sandbox.execute("sh", "-c", "kill -" + name + " " + program().pid());
    }

    /** Deletes the data folder. */
    public void wipe() throws IOException {
        Sandbox.delete(home.resolve("data"));
    }

    /** Runs {@code muster ARGUMENTS} to its end, as an operator would on this node's machine. */
    public Program command(String... arguments) throws IOException {
        Program command = sandbox.muster(home, arguments);
        command.awaitExit();
        return command;
    }

    /** What the node says of itself and its cluster. */
    public JsonNode status() {
        return root.get("/muster/api/status").ok().json();
    }

    /** A paused node counts as running. */
    public boolean isRunning() {
        return program != null && program.isAlive();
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

    public Path clusterConf() {
        return home.resolve("conf/cluster.conf");
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }

    public int grpcPort() {
        return port + 1000;
    }

    /** The address as Nacos clients are given it. */
    public String address() {
        return host + ":" + port;
    }

    /** Paths are relative to {@code /nacos}. It logs in as the administrator where it has to. */
    public Http http() {
        return root.below("/nacos");
    }

    /** The administrator's token. */
    public String token() {
        return session.renew(null);
    }

    /** Like {@link #http}, with the token that this login yields. */
    public Http as(String username, String password) {
        return http().with(
                        "accessToken",
                        login(username, password)
                                .ok()
                                .json()
                                .path("accessToken")
                                .asText());
    }

    public Reply login(String username, String password) {
        return http().anonymous().post("/v3/auth/user/login", "username", username, "password", password);
    }

    /** Makes a user with a role of the same name. Permissions are given as resource, action, resource, action. */
    public void addUser(String username, String password, String... permissions) {
        http().post("/v3/auth/user", "username", username, "password", password).data();
        http().post("/v3/auth/role", "username", username, "role", username).data();
        for (int i = 0; i < permissions.length; i += 2) {
            http().post(
                            "/v3/auth/permission",
                            "role",
                            username,
                            "resource",
                            permissions[i],
                            "action",
                            permissions[i + 1])
                    .data();
        }
    }

    public NacosApi api() {
        return new NacosApi(http());
    }

    @Override
    public String toString() {
        return address();
    }
}
