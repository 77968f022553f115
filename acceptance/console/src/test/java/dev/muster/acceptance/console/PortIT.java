package dev.muster.acceptance.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The console's port: what it serves, and what happens when it cannot be had. */
class PortIT {
    private static final int DEFAULT_PORT = 8080;
    private static final String PORT = "nacos.console.port";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void servesItsOwnFilesAndNoOthers() throws IOException {
        try (Node node = sandbox.node().start()) {
            String url = "http://127.0.0.1:" + node.consolePort();
            node.program().awaitOutput("The console is at " + url + "/");
            Http port = new Http(url);

            Reply page = port.get("/").ok();
            assertThat(page.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
                    .doesNotContain("unsafe", "*");
            port.with("If-None-Match", page.header("ETag")).get("/").hasStatus(304);
            for (String path : List.of(
                    "/js", "/js/", "/js/none.js", "/../web/index.html", "/js/%2e%2e/index.html", "/../Pages.class"))
                port.get(path).hasStatus(404);
            port.post("/").hasStatus(405);

            // The main port of this node gives a token to anyone, for the sake of clients.
            assertThat(port.post("/v3/auth/user/login", "username", Node.ADMIN, "password", "wrong")
                            .status())
                    .isIn(401, 403);
        }
    }

    @Test
    void aNodeStartsWithoutTheDefaultPortAndKeepsNoHalfOfIt() throws IOException {
        Prerequisites.requireOwnNetwork();
        try (var taken = new ServerSocket(DEFAULT_PORT, 1, InetAddress.getByName("127.0.0.99"));
                Node node = sandbox.node()
                        .unset(PORT)
                        .set("muster.bind", "127.0.0.1,127.0.0.99")
                        .start()) {
            node.program()
                    .awaitOutput("runs without its console: cannot listen on 127.0.0.99 port " + taken.getLocalPort());
            assertClosed(DEFAULT_PORT);
        }
    }

    @Test
    void aStatedPortThatIsTakenIsAnError() throws IOException {
        Node node = sandbox.node();
        try (var taken = new ServerSocket(node.consolePort(), 1, InetAddress.getLoopbackAddress())) {
            assertThat(node.refusal()).contains("port " + taken.getLocalPort() + " (the console)", PORT);
        }
        assertThat(node.set(PORT, node.port()).refusal()).contains("one of the node's ports for clients");
    }

    @Test
    void hasTheTlsOfTheClientPorts() throws Exception {
        Authority authority = new Authority(sandbox, "console");
        Authority.Issued issued = authority.issue("127.0.0.1");
        try (Node node = issued.secure(sandbox.node(), Authority.SERVER)
                .set(Authority.SERVER + "mutualAuthEnable", true)
                .set(Authority.SERVER + "trustCollectionCertFile", authority.certificate())) {
            String url = "https://127.0.0.1:" + node.consolePort() + "/";
            node.launch().awaitOutput("The console is at " + url);

            assertThat(statusOf(url, authority.clientContext(issued))).isEqualTo(200);
            assertThatThrownBy(() -> statusOf(url, authority.clientContext(null)))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void canBeTurnedOff() throws IOException {
        try (Node node = sandbox.node().set("muster.console.enabled", false).start()) {
            assertClosed(node.consolePort());
        }
    }

    private static int statusOf(String url, SSLContext tls) throws IOException, InterruptedException {
        return HttpClient.newBuilder()
                .sslContext(tls)
                .build()
                .send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private static void assertClosed(int port) {
        assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                .isInstanceOf(ConnectException.class);
    }
}
