package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Authority.PEER;
import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class PeerTlsIT extends Drill {
    @Test
    void onlyANodeWithATrustedCertificateForItsAddressGetsIn() throws Exception {
        var authority = new Authority(sandbox, "ours");
        try (Cluster cluster = sandbox.cluster(3)) {
            for (Node node : cluster.nodes())
                authority
                        .issue(node.host())
                        .secure(node, PEER)
                        .set(PEER + "trustCollectionCertFile", authority.certificate());
            cluster.start();
            Node first = cluster.node(0);
            Node odd = cluster.node(2);
            String large = "x".repeat(300_000); // many TLS records, and more than one write
            // Cold nodes are slow to encrypt this much, and on a busy machine that costs an election.
            eventually(() -> first.api().publish("large", large));
            eventually(() -> assertThat(odd.api().read("large")).isEqualTo(large));

            assertThat(greet(authority.clientContext(authority.issue("127.0.0.9")), first))
                    .isEqualTo("MUSTER1\n");
            assertThatThrownBy(() -> greet(authority.clientContext(null), first))
                    .isInstanceOf(IOException.class);

            // It still has the secret.
            odd.kill();
            odd.set(PEER + "enableTls", false).start();
            eventually(() -> first.api().publish("meanwhile", "1"));
            awaitComplaint(first, "enableTls must be the same on every node");
            awaitComplaint(odd, "enableTls must be the same on every node");
            assertThat(odd.api().tryRead("meanwhile").status()).isNotEqualTo(200);

            odd.kill();
            Authority.Issued files = new Authority(sandbox, "theirs").issue(odd.host());
            files.secure(odd, PEER).start();
            awaitComplaint(first, "PKIX path");
            awaitComplaint(odd, "trustCollectionCertFile");

            replace(files, authority.issue("127.0.0.9"));
            awaitComplaint(first, "matching IP address " + odd.host());

            replace(files, authority.issue(odd.host()));
            cluster.awaitWhole();
            eventually(() -> assertThat(odd.api().read("meanwhile")).isEqualTo("1"));
        }
    }

    private static void awaitComplaint(Node node, String words) {
        eventually(() -> {
            List<String> details = Json.column(node.status().path("links"), "detail");
            assertThat(details).anyMatch(detail -> detail.contains(words));
        });
    }

    private static void replace(Authority.Issued files, Authority.Issued with) throws IOException {
        Files.copy(with.certificate(), files.certificate(), REPLACE_EXISTING);
        Files.copy(with.key(), files.key(), REPLACE_EXISTING);
    }

    /** Opens as a peer does, and returns the start of the answer. */
    private static String greet(SSLContext context, Node node) throws IOException {
        try (Socket socket = context.getSocketFactory().createSocket(node.host(), node.port() + 1001)) {
            socket.getOutputStream().write(("MUSTER1\n" + "c".repeat(32)).getBytes(US_ASCII));
            byte[] answer = socket.getInputStream().readNBytes(8);
            if (answer.length == 0) throw new IOException("closed with no answer");
            return new String(answer, US_ASCII);
        }
    }
}
