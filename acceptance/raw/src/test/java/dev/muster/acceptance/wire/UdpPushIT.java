package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.PATIENCE;
import static dev.muster.acceptance.harness.NacosApi.portsOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UdpPushIT extends WireTest {
    private record Push(SocketAddress sender, boolean gzipped, JsonNode packet) {
        JsonNode serviceInfo() {
            return Json.parse(packet.path("data").asText());
        }

        List<Integer> ports() {
            return portsOf(serviceInfo().path("hosts"));
        }
    }

    private DatagramSocket socket;

    @BeforeEach
    void listen() throws IOException {
        socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        socket.setSoTimeout((int) PATIENCE.toMillis());
    }

    @AfterEach
    void close() {
        socket.close();
    }

    @Test
    void aSmallPushIsPlainAndAnAcknowledgedOneIsNotSentAgain() throws IOException {
        Push push = pushOfRegistration("udp-small", "127.0.0.1", "x");

        assertThat(push.gzipped()).isFalse();
        assertThat(push.packet().path("type").asText()).isEqualTo("dom");
        assertThat(push.serviceInfo().path("name").asText()).isEqualTo("DEFAULT_GROUP@@udp-small");
        acknowledge(push);
        socket.setSoTimeout(13_000);
        assertThatExceptionOfType(SocketTimeoutException.class).isThrownBy(this::receive);
    }

    @Test
    void aLargePushIsGzipped() throws IOException {
        Push push = pushOfRegistration("udp-large", "127.0.0.1", "x".repeat(1000));

        assertThat(push.gzipped()).isTrue();
        assertThat(push.serviceInfo().at("/hosts/0/metadata/padding").asText()).hasSize(1000);
    }

    @Test
    void aPushIsSentAgainIfOnlyNonsenseComesBack() throws IOException {
        Push first = pushOfRegistration("udp-lost", "127.0.0.1", "x");

        reply(first, "not json");
        reply(first, "{\"type\": \"push-ack\", \"lastRefTime\": \"soon\"}");

        assertThat(receive().ports()).containsExactly(8001);
    }

    @Test
    void aPushGoesToWhereTheQueryCameFromWhateverAddressItClaims() throws IOException {
        assertThat(pushOfRegistration("udp-claimed", "127.0.0.2", "x").ports()).containsExactly(8001);
    }

    /** Subscribes, registers an instance that needs no heartbeats, and returns the first push that lists it. */
    private Push pushOfRegistration(String service, String claimedIp, String padding) throws IOException {
        http.with("User-Agent", "Nacos-Java-Client:v1.4.8")
                .get(
                        "/v1/ns/instance/list",
                        "serviceName",
                        service,
                        "udpPort",
                        socket.getLocalPort(),
                        "clientIP",
                        claimedIp)
                .ok();
        api.register(service, 8001, "metadata", NO_EXPIRY + ",padding=" + padding);
        Push push = receive();
        while (push.ports().isEmpty()) {
            acknowledge(push);
            push = receive();
        }
        return push;
    }

    private Push receive() throws IOException {
        var datagram = new DatagramPacket(new byte[65_536], 65_536);
        socket.receive(datagram);
        byte[] bytes = Arrays.copyOf(datagram.getData(), datagram.getLength());
        boolean gzipped = bytes[0] == 0x1f;
        byte[] json = gzipped ? new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes() : bytes;
        return new Push(datagram.getSocketAddress(), gzipped, Json.parse(new String(json, UTF_8)));
    }

    private void acknowledge(Push push) throws IOException {
        String sequence = push.packet().path("lastRefTime").asText();
        reply(push, Json.write(Json.object("type", "push-ack", "lastRefTime", sequence, "data", "")));
    }

    private void reply(Push push, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        socket.send(new DatagramPacket(bytes, bytes.length, push.sender()));
    }
}
