package dev.muster.acceptance.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.etcd.Grpc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One node that is started with etcd's flags: Debian's etcd, or {@code muster etcd}. Its data outlasts its processes. */
final class Server {
    private final Sandbox sandbox;
    private final List<String> command;
    private final Map<String, String> environment = new HashMap<>(smallJvm());
    private final Path data;
    private final int peerPort;
    private int port;
    private String scheme = "http";
    private String listenHost = "127.0.0.1";
    private @Nullable Program program;

    private Server(Sandbox sandbox, String... program) throws IOException {
        this.sandbox = sandbox;
        command = new ArrayList<>(List.of(program));
        data = sandbox.folder("data");
        // Neighbours, like 2379 and 2380.
        port = sandbox.freePort() + 1000;
        peerPort = port + 1;
    }

    static Server etcd(Sandbox sandbox) throws IOException {
        Prerequisites.requireCommand(sandbox, "etcd", "--version");
        return new Server(sandbox, "etcd");
    }

    static Server muster(Sandbox sandbox) throws IOException {
        var server =
                new Server(sandbox, sandbox.distribution().resolve("bin/muster").toString(), "etcd");
        Consensus.ofThisRun().settings().forEach((key, value) -> server.flags("--set", key + "=" + value));
        return server;
    }

    static Map<String, String> smallJvm() {
        return Map.of("JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", "-Xmx512m");
    }

    /** Three running nodes of {@code muster server}, which serve etcd's clients on this port too. */
    static Cluster cluster(Sandbox sandbox, int port) throws IOException {
        Cluster cluster = sandbox.cluster(3);
        // Low enough that a node which has been away catches up from a snapshot.
        cluster.nodes().forEach(node -> node.set("muster.etcd.port", port).set("muster.log.snapshot-bytes", "16k"));
        return cluster.start();
    }

    static String urls(List<Node> nodes, int port) {
        return nodes.stream().map(node -> "http://" + node.host() + ":" + port).collect(Collectors.joining(","));
    }

    Server flags(String... flags) {
        command.addAll(List.of(flags));
        return this;
    }

    Server variable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    Server listenOn(String host, int clientPort) {
        listenHost = host;
        port = clientPort;
        return this;
    }

    /** TLS, for clients with a certificate of this authority. */
    Server secure(Authority authority) throws IOException {
        Authority.Issued own = authority.issue("127.0.0.1");
        scheme = "https";
        return flags(
                "--cert-file=" + own.certificate(),
                "--key-file=" + own.key(),
                "--client-cert-auth",
                "--trusted-ca-file=" + authority.certificate());
    }

    Program launch() throws IOException {
        String peer = "http://127.0.0.1:" + peerPort;
        var all = new ArrayList<>(command);
        all.addAll(List.of(
                "--name",
                "one",
                "--data-dir",
                data.toString(),
                "--listen-client-urls",
                scheme + "://" + listenHost + ":" + port,
                "--advertise-client-urls",
                url(),
                "--listen-peer-urls",
                peer,
                "--initial-advertise-peer-urls",
                peer,
                "--initial-cluster",
                "one=" + peer));
        program = sandbox.run(String.join(" ", command), all, environment);
        return program;
    }

    Server start() throws IOException {
        Program started = launch();
        started.await(
                () -> assertThat(started.output()).containsAnyOf("is ready on", "ready to serve client requests"));
        return this;
    }

    void kill() {
        Objects.requireNonNull(program).kill();
    }

    Path data() {
        return data;
    }

    int port() {
        return port;
    }

    String url() {
        return scheme + "://127.0.0.1:" + port;
    }

    Grpc connect() {
        return new Grpc("127.0.0.1", port);
    }

    Etcdctl etcdctl() {
        return Etcdctl.at(sandbox, url());
    }
}
