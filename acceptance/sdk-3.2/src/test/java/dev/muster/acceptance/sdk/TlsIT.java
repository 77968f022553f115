package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Authority.SERVER;
import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.config.ConfigService;
import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.HashMap;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TlsIT {
    private static final String CLIENT = "nacos.remote.client.rpc.tls.";
    private static final String READINESS = "/v3/admin/core/state/readiness";
    private static final String SERVERS = "/v1/ns/operator/servers";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static Authority authority;
    private static Authority stranger;

    @RegisterExtension
    final Clients clients = new Clients();

    @BeforeAll
    static void createAuthorities() throws IOException {
        authority = new Authority(sandbox, "ours");
        stranger = new Authority(sandbox, "theirs");
    }

    @Test
    void theSdkWorksOverTlsAndPlainTextDoesNotAndARenewalNeedsNoRestart() throws Exception {
        Authority.Issued issued = authority.issue("127.0.0.1");
        try (Node node = start(issued.secure(sandbox.node(), SERVER))) {
            Object[] tls = {
                CLIENT + "enable", "true",
                CLIENT + "trustAll", "false",
                CLIENT + "trustCollectionChainPath", "file:" + authority.certificate()
            };
            var pushes = new Pushes();
            clients.naming(node.address(), tls).subscribe("secured", pushes);
            clients.naming(node.address(), tls).registerInstance("secured", Clients.instance(8001));
            pushes.awaitPorts(8001);
            ConfigService config = clients.config(node.address(), tls);
            String large = "x".repeat(2_000_000);
            assertThat(config.publishConfig("large", "DEFAULT_GROUP", large)).isTrue();
            assertThat(config.getConfig("large", "DEFAULT_GROUP", Clients.TIMEOUT_MS))
                    .isEqualTo(large);

            assertThatThrownBy(() -> node.http().get(READINESS)).isInstanceOf(UncheckedIOException.class);
            node.program().awaitOutput("A client spoke plain text to a TLS port");

            Authority.Issued renewed = stranger.issue("127.0.0.1");
            Files.copy(renewed.certificate(), issued.certificate(), REPLACE_EXISTING);
            Files.copy(renewed.key(), issued.key(), REPLACE_EXISTING);
            SSLContext trustsRenewed = stranger.clientContext(null);
            eventually(() -> {
                assertThat(get(trustsRenewed, node.port(), READINESS).statusCode())
                        .isEqualTo(200);
                assertThat(get(trustsRenewed, node.grpcPort(), READINESS).statusCode())
                        .isEqualTo(200);
            });
            assertThat(config.removeConfig("large", "DEFAULT_GROUP")).isTrue();
        }
    }

    @Test
    void theSdkLogsInOverHttpsAndShowsItsCertificateOverGrpc() throws Exception {
        try (Node running = start(mutual().set(Node.AUTH_ENABLED, true))) {
            Authority.Issued own = authority.issue("127.0.0.9");
            var properties = new HashMap<>(Json.object(
                    "serverAddr",
                    "https://" + running.address(),
                    "username",
                    Node.ADMIN,
                    "password",
                    Node.ADMIN_PASSWORD,
                    "configRequestTimeout",
                    Clients.TIMEOUT_MS,
                    "namingRequestTimeout",
                    Clients.TIMEOUT_MS,
                    "tls.enable",
                    true,
                    "tls.client.authServer",
                    true,
                    "tls.client.trustCertPath",
                    authority.certificate()));
            Json.object(
                            "enable",
                            true,
                            "trustAll",
                            false,
                            "trustCollectionChainPath",
                            "file:" + authority.certificate(),
                            "mutualAuth",
                            true,
                            "certChainFile",
                            "file:" + own.certificate(),
                            "certPrivateKey",
                            "file:" + own.key())
                    .forEach((name, value) -> properties.put(CLIENT + name, value));

            assertThat(sandbox.java(SecuredApplication.class, properties).awaitExit(0))
                    .contains("read over TLS, found [8001]");
        }
    }

    @Test
    void withoutATrustedCertificateOnlyProbesAreAnswered() throws Exception {
        try (Node node = start(mutual())) {
            SSLContext trusted = authority.clientContext(authority.issue("127.0.0.9"));
            assertThat(get(trusted, node.port(), SERVERS).statusCode()).isEqualTo(200);
            assertThat(get(trusted, node.grpcPort(), SERVERS).statusCode()).isEqualTo(200);

            for (SSLContext other : new SSLContext[] {
                authority.clientContext(null), authority.clientContext(stranger.issue("127.0.0.9"))
            }) {
                assertThat(get(other, node.port(), READINESS).statusCode()).isEqualTo(200);
                assertThat(get(other, node.port(), SERVERS).body()).contains("needs a client certificate");
                assertThatThrownBy(() -> get(other, node.grpcPort(), READINESS)).isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aPlainMainPortIsNoWayRoundMutualTls() throws Exception {
        try (Node node = mutual().set("muster.tls.main-port", false).start()) {
            assertThat(node.http().get(SERVERS).hasStatus(403).text()).contains("HTTPS on port " + node.grpcPort());
            assertThat(node.program().output()).contains("The main port is not encrypted");
        }
    }

    @Test
    void settingsThatWouldGiveLessThanTheyPromiseStopTheStart() throws IOException {
        assertThat(mutual().set(
                                SERVER + "certPrivateKey",
                                stranger.issue("127.0.0.1").key())
                        .refusal())
                .contains("does not belong to a certificate");
        assertThat(mutual().set(SERVER + "compatibility", true).refusal()).contains("takes no plain text");
        assertThat(mutual().set(SERVER + "trustAll", true).refusal()).contains("anyone can make a certificate");
        assertThat(mutual().set(SERVER + "enableTls", "").refusal()).contains("enableTls is not set");
    }

    private static Node mutual() throws IOException {
        return authority
                .issue("127.0.0.1")
                .secure(sandbox.node(), SERVER)
                .set(SERVER + "mutualAuthEnable", true)
                .set(SERVER + "trustCollectionCertFile", authority.certificate());
    }

    private static Node start(Node node) throws IOException {
        node.launch().awaitOutput("is ready on");
        return node;
    }

    private static HttpResponse<String> get(SSLContext context, int port, String route)
            throws IOException, InterruptedException {
        return HttpClient.newBuilder()
                .sslContext(context)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + "/nacos" + route))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
