package dev.muster.acceptance.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** kube-apiserver and kubectl from the path, on three nodes. */
@Tag("long")
class KubernetesIT {
    private static final int MAPS = 10;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final List<String> kubectl = new ArrayList<>();

    @Test
    void objectsWatchesAndListsGoOnThroughALeaderKill() throws Exception {
        Prerequisites.requireOwnNetwork();
        Prerequisites.requireCommand(sandbox, "kube-apiserver", "--version");
        Prerequisites.requireCommand(sandbox, "kubectl", "version", "--client");
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            Program apiServer = startApiServer(Server.urls(cluster.nodes(), port));
            apiServer.await(() -> assertThat(run("get --raw /readyz")).isEqualTo("ok"));
            run("create namespace drill");
            Program watch = start("-n drill get configmaps --watch --output-watch-events --no-headers");
            for (int i = 0; i < MAPS / 2; i++) run("-n drill create configmap map-" + i);
            watch.awaitOutput("map-" + (MAPS / 2 - 1));

            Node leader = cluster.leader();
            leader.kill();
            cluster.leader();
            for (int i = MAPS / 2; i < MAPS; i++) run("-n drill create configmap map-" + i);
            leader.start();
            run("-n drill label configmap map-1 changed=yes");
            run("-n drill delete configmap map-0");

            List<String> expected = new ArrayList<>(
                    IntStream.range(0, MAPS).mapToObj(i -> "ADDED map-" + i).toList());
            expected.addAll(List.of("MODIFIED map-1", "DELETED map-0"));
            watch.await(() -> assertThat(
                            watch.output().lines().map(line -> line.replaceFirst("(\\S+) +(\\S+).*", "$1 $2")))
                    .containsExactlyElementsOf(expected));
            // Another kind moves the revision on, so the next list needs a progress answer to be served from the cache.
            run("-n drill create secret generic other");
            assertThat(run("-n drill get configmaps --chunk-size=3 -o name")).hasLineCount(MAPS - 1);
            assertThat(run("get --raw /metrics")
                            .lines()
                            .filter(line -> line.startsWith("apiserver_watch_cache_consistent_read_total")))
                    .anyMatch(
                            line -> line.matches(".*fallback=\"false\".*resource=\"configmaps\".*success=\"true\".*"));
            assertThat(run("get --raw /readyz")).isEqualTo("ok");
        }
    }

    private Program startApiServer(String etcdServers) throws IOException {
        var authority = new Authority(sandbox, "kubernetes");
        Authority.Issued own = authority.issue("127.0.0.1");
        Path folder = sandbox.folder("kubernetes");
        Path tokens = Files.writeString(folder.resolve("tokens"), "drill-token,admin,1,system:masters\n");
        String signingKey = folder.resolve("signing.pem").toString();
        sandbox.execute("openssl", "genrsa", "-traditional", "-out", signingKey, "2048");
        int port = sandbox.freePort();
        kubectl.addAll(List.of(
                "kubectl",
                "--kubeconfig=" + Files.createFile(folder.resolve("config")),
                "--server=https://127.0.0.1:" + port,
                "--certificate-authority=" + authority.certificate(),
                "--token=drill-token",
                "--cache-dir=" + folder));
        return sandbox.run(
                "kube-apiserver",
                List.of(
                        "kube-apiserver",
                        "--etcd-servers=" + etcdServers,
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--secure-port=" + port,
                        "--tls-cert-file=" + own.certificate(),
                        "--tls-private-key-file=" + own.key(),
                        "--token-auth-file=" + tokens,
                        "--authorization-mode=RBAC",
                        "--service-account-issuer=https://localhost",
                        "--service-account-key-file=" + signingKey,
                        "--service-account-signing-key-file=" + signingKey));
    }

    private Program start(String command) throws IOException {
        return sandbox.run(
                "kubectl " + command,
                Stream.concat(kubectl.stream(), Stream.of(command.split(" "))).toList());
    }

    private String run(String command) throws IOException {
        return start(command).awaitExit(0).strip();
    }
}
