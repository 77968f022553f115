package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Json;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.yaml.snakeyaml.Yaml;

/** {@code muster etcd}, as operators start it. */
class RecipeIT {
    private static final Map<String, String> SECRETS =
            Map.of("MUSTER_PEER_SECRET", "the secret of this test's nodes", "MUSTER_ETCD_ROOT_PASSWORD", "compose-pw");

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    /** The image's entry point as plain processes. Each name is a loopback address, used in place of all addresses. */
    @Test
    void theServicesOfTheComposeFileBecomeOneClusterThatAsksForALogin() throws IOException {
        Prerequisites.requireOwnNetwork();
        Path deploy = sandbox.distribution().resolve("deploy");
        JsonNode compose =
                Json.parse(Json.write(new Yaml().load(Files.readString(deploy.resolve("compose-etcd.yaml")))));
        Path hosts = sandbox.folder("hosts").resolve("hosts");
        Files.writeString(hosts, "127.0.0.1 localhost\n127.0.0.11 etcd1\n127.0.0.12 etcd2\n127.0.0.13 etcd3\n");
        List<Program> nodes = new ArrayList<>();
        for (Map.Entry<String, JsonNode> service : compose.path("services").properties()) {
            // The image sets these two, and the flags must beat them.
            Map<String, String> environment = new HashMap<>(Map.of("MODE", "cluster", "MUSTER_BIND", "0.0.0.0"));
            service.getValue()
                    .path("environment")
                    .properties()
                    .forEach(variable -> environment.put(
                            variable.getKey(), variable.getValue().asText().replace("0.0.0.0", service.getKey())));
            SECRETS.forEach((name, value) -> assertThat(environment.put(name, value))
                    .as("no shipped secret")
                    .startsWith("${" + name + ":?"));
            environment.putAll(Server.smallJvm());
            environment.put("ETCD_DATA_DIR", sandbox.folder("home").toString());
            // Relative, because JAVA_OPTS is split at spaces.
            environment.merge(
                    "JAVA_OPTS", " -Djdk.net.hosts.file=" + hosts.getParent().getFileName() + "/hosts", String::concat);
            var command =
                    new ArrayList<>(List.of(deploy.resolve("entrypoint.sh").toString()));
            service.getValue().path("command").forEach(word -> command.add(word.asText()));
            nodes.add(sandbox.run(service.getKey(), command, environment));
        }
        nodes.forEach(node -> node.awaitOutput("is ready"));
        Etcdctl anybody = Etcdctl.at(sandbox, "127.0.0.11:2379");
        Etcdctl root = anybody.with("--user=root:compose-pw");

        eventually(() -> assertThat(root.run("member list"))
                .contains(Stream.of("etcd1", "etcd2", "etcd3")
                        .map("started, %1$s, http://%1$s:2380, http://%1$s:2379, false"::formatted)
                        .toList()));
        assertThat(anybody.refusal("put key 0")).contains("user name is empty");
        root.run("put key 1");
        assertThat(Etcdctl.at(sandbox, "127.0.0.13:2379")
                        .with("--user=root:compose-pw")
                        .value("key"))
                .isEqualTo("1");
        assertThat(nodes.get(2).stop()).isZero();
        eventually(() -> root.run("put key 2"));

        String third = root.run("member list")
                .lines()
                .filter(line -> line.contains("etcd3"))
                .findAny()
                .orElseThrow()
                .split(",", -1)[0];
        assertThat(anybody.refusal("member remove", third)).contains("user name is empty");
        root.run("member remove", third);
        eventually(() -> assertThat(root.run("member list")).hasLineCount(2).doesNotContain("etcd3"));
    }

    @Test
    void peerCertificatesStandInForTheSecretAndAMemberCanBeAdded() throws IOException {
        Prerequisites.requireOwnNetwork();
        Authority peers = new Authority(sandbox, "peers");
        Etcdctl root = Etcdctl.at(sandbox, "127.0.0.21:2379").with("--user=root:certified");
        List<Program> founders = List.of(certified(peers, 1, 2), certified(peers, 2, 2));
        Program third = certified(peers, 3, 3);
        founders.forEach(node -> node.awaitOutput("is ready"));
        third.awaitOutput("is ready");
        eventually(() -> root.run("put key 1"));

        root.run("member add n3 --peer-urls=https://127.0.0.23:2380");

        eventually(() ->
                assertThat(root.run("member list")).hasLineCount(3).contains("started, n3, https://127.0.0.23:2380"));
        eventually(() -> assertThat(Etcdctl.at(sandbox, "127.0.0.23:2379")
                        .with("--user=root:certified")
                        .value("key"))
                .isEqualTo("1"));
    }

    private static Program certified(Authority peers, int number, int listed) throws IOException {
        String host = "127.0.0.2" + number;
        Authority.Issued own = peers.issue(host);
        Map<String, String> environment = new HashMap<>(Server.smallJvm());
        environment.put("MUSTER_ETCD_ROOT_PASSWORD", "certified");
        return sandbox.run(
                "n" + number,
                List.of(
                        sandbox.distribution().resolve("bin/muster").toString(),
                        "etcd",
                        "--name=n" + number,
                        "--data-dir=" + sandbox.folder("home"),
                        "--listen-client-urls=http://" + host + ":2379",
                        "--listen-peer-urls=https://" + host + ":2380",
                        "--peer-cert-file=" + own.certificate(),
                        "--peer-key-file=" + own.key(),
                        "--peer-trusted-ca-file=" + peers.certificate(),
                        "--initial-cluster="
                                + IntStream.rangeClosed(1, listed)
                                        .mapToObj("n%1$d=https://127.0.0.2%1$d:2380"::formatted)
                                        .collect(Collectors.joining(","))),
                environment);
    }

    @Test
    void beyondLoopbackThePortMustBeOpenedExpresslyAndThenGivesNoSnapshot() throws IOException {
        Prerequisites.requireOwnNetwork();
        Server server =
                Server.muster(sandbox).listenOn("0.0.0.0", sandbox.freePort()).start();
        assertThat(server.etcdctl().refusal("put key 1")).contains("muster.etcd.open");
        server.kill();
        Etcdctl etcdctl = server.variable("MUSTER_ETCD_OPEN", "true").start().etcdctl();
        etcdctl.run("put key 1");
        assertThat(etcdctl.refusal(
                        "snapshot save",
                        sandbox.folder("backup").resolve("file").toString()))
                .contains("root");
    }

    @Test
    void whatCannotBeHonouredStopsTheStart() throws IOException {
        Program flags = Server.muster(sandbox)
                .flags("-heartbeat-interval", "50")
                .variable("ETCD_WAL_DIR", "wal")
                .launch();
        assertThat(flags.awaitExit(1))
                .contains("--heartbeat-interval", "ETCD_WAL_DIR")
                .hasLineCount(1);

        Server used = Server.muster(sandbox);
        Files.createDirectory(used.data().resolve("member"));
        assertThat(used.launch().awaitExit(1)).contains("holds etcd's own data").hasLineCount(1);
    }
}
