package dev.muster.acceptance.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The zoo.cfg and myid files of servers on 127.0.N.1 and up, as saved on Windows, and what is started from them. */
final class Ensemble implements AutoCloseable {
    final int port;
    final int quorumPort;

    private final Sandbox sandbox;
    private final int network;
    private final List<Path> files = new ArrayList<>();
    private final List<Program> programs = new ArrayList<>();

    Ensemble(Sandbox sandbox, int network, int size) throws IOException {
        Prerequisites.requireOwnNetwork();
        this.sandbox = sandbox;
        this.network = network;
        port = sandbox.freePort();
        quorumPort = sandbox.freePort() + 1001;
        for (int id = 1; id <= size; id++) {
            Path data = sandbox.folder("data");
            Files.writeString(data.resolve("myid"), id + "\r\n");
            files.add(Files.createFile(data.resolve("zoo.cfg")));
            add(id, "tickTime = 2000 ", "initLimit=30", "syncLimit=15", "", "dataDir=" + data, "clientPort=" + port);
            add(id, "clientPortAddress=" + host(id), "admin.enableServer=false");
            for (int n = 1; n <= size; n++)
                add(id, "server.%d=%s:%d:%d".formatted(n, host(n), quorumPort, quorumPort - 1));
        }
    }

    String host(int id) {
        return "127.0." + network + "." + id;
    }

    String address(int id) {
        return host(id) + ":" + port;
    }

    String connectString() {
        return IntStream.rangeClosed(1, files.size()).mapToObj(this::address).collect(Collectors.joining(","));
    }

    void add(int id, String... lines) throws IOException {
        Path file = files.get(id - 1);
        Files.writeString(file, Files.readString(file) + String.join("\r\n", lines) + "\r\n");
    }

    Ensemble addToAll(String... lines) throws IOException {
        for (int id = 1; id <= files.size(); id++) add(id, lines);
        return this;
    }

    void startZooKeeper() throws IOException {
        for (Path file : files) {
            programs.add(
                    Jvm.start(sandbox, Map.of(), "org.apache.zookeeper.server.quorum.QuorumPeerMain", file.toString()));
        }
        awaitServing();
    }

    void startMuster(Map<String, String> environment) throws IOException {
        for (Path file : files) {
            var arguments = new ArrayList<>(List.of("zookeeper", file.toString()));
            Consensus.ofThisRun().settings().forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
            programs.add(muster(sandbox, environment, arguments));
        }
        awaitServing();
    }

    /** Starts the command with no home of a node, as on another machine. */
    static Program muster(Sandbox sandbox, Map<String, String> environment, List<String> arguments) throws IOException {
        var command = new ArrayList<>(
                List.of(sandbox.distribution().resolve("bin/muster").toString()));
        command.addAll(arguments);
        var all = new HashMap<>(environment);
        all.put("JAVA_HOME", System.getProperty("java.home"));
        all.merge("JAVA_OPTS", "-Xmx256m", (own, small) -> own + " " + small);
        return sandbox.run("muster " + String.join(" ", arguments), command, all);
    }

    private void awaitServing() {
        for (int id = 1; id <= programs.size(); id++) {
            String address = address(id);
            programs.get(id - 1)
                    .await(() -> assertThat(Servers.ask(address, "srvr")).contains("Mode:"));
        }
    }

    /** Kills the servers, which may then be started again. */
    @Override
    public void close() {
        programs.forEach(Program::kill);
        programs.clear();
    }
}
