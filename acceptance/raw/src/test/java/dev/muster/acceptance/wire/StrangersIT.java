package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The bounds on what a caller without a login can make a node hold or do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StrangersIT {
    private static final int CONNECTIONS = 1000;

    @RegisterExtension
    static final Sandbox sandbox = Sandbox.asShipped();

    private final List<Socket> sockets = new ArrayList<>();
    private Node node;

    @BeforeAll
    void start() throws IOException {
        node = sandbox.node()
                .set(Node.AUTH_ENABLED, true)
                .set("muster.connections.max", CONNECTIONS)
                .environment("JAVA_OPTS", "-Xmx256m")
                .start();
        node.login(Node.ADMIN, Node.ADMIN_PASSWORD).ok();
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    @Test
    void theOldestSilentSocketMakesRoomAndClientsStillGetIn() throws IOException {
        Socket oldest = send("GET /nacos/never-finished");
        for (int i = 0; i < CONNECTIONS + 50; i++) {
            send("");
        }

        // Sooner than it would be closed for its silence alone.
        oldest.setSoTimeout(15_000);
        assertThat(oldest.getInputStream().read()).isEqualTo(-1);
        assertThat(statusOf("GET /nacos/actuator/health HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                .isEqualTo("200");
    }

    @Test
    void ordinaryRequestsGoOnWhileUnfinishedOnesHoldAllTheRoom() throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort()).as(node.token())) {
            // With this heap there is room for 792 of these.
            for (int i = 0; i < 850; i++) {
                send("POST /nacos/v1/cs/configs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n"
                        + "x".repeat(1 << 16));
            }
            eventually(() -> assertThat(sockets).anyMatch(StrangersIT::isAnswered));

            client.register("beside-stalls", 8001);
            node.api().publish("beside-stalls", "text");
            String waiting = "x".repeat(5000);
            eventually(() -> assertThat(statusOf("POST /nacos/v1/auth/login?username=a&password=b&more=" + waiting
                            + " HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                    .as("a large request needs room to wait for its password's check")
                    .isEqualTo("503"));
        }
    }

    @Test
    void aLargeRequestWithoutALoginIsNotParsed() throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort())) {
            eventually(() -> assertThat(client.callWithBody("ConfigPublishRequest", "[".repeat(100_000))
                            .failed("ConfigPublishResponse")
                            .path("errorCode")
                            .asInt())
                    .isEqualTo(403));
        }
    }

    @Test
    void aLargeSetUpIsRefused() throws Exception {
        try (var client = new GrpcClient(node.grpcPort())) {
            client.setUp("padding", "x".repeat(100_000));

            assertThat(client.nextPush().type()).contains("RESOURCE_EXHAUSTED", "64 KiB");
        }
    }

    @Test
    void aRepeatedSetUpGetsNoAnswerThatCouldPileUp() throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort()).as(node.token())) {
            client.send("ConnectionSetupRequest", "{\"abilityTable\":{}}");
            client.subscribe("after-set-up");

            assertThat(client.nextPush().type()).isEqualTo("NotifySubscriberRequest");
        }
    }

    @Test
    void aTokenThatDoesNotDecodeIsRefused() throws IOException {
        assertThat(statusOf("GET /muster/api/status?accessToken=%zz HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                .isEqualTo("403");
    }

    private static boolean isAnswered(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String statusOf(String request) throws IOException {
        try (Socket socket = send(request)) {
            return new String(socket.getInputStream().readNBytes(12), US_ASCII).replace("HTTP/1.1 ", "");
        }
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket(node.host(), node.port());
        sockets.add(socket);
        socket.setSoTimeout((int) Await.PATIENCE.toMillis());
        socket.getOutputStream().write(text.getBytes(US_ASCII));
        return socket;
    }
}
