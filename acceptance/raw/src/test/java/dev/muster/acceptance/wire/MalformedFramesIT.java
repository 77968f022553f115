package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.PATIENCE;
import static dev.muster.acceptance.harness.Await.throughout;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes that no client library would send. */
class MalformedFramesIT extends WireTest {
    private static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    private static final String EMPTY_SETTINGS = "000000 04 00 00000000";
    private static final int GOAWAY = 7;

    @AfterEach
    void theServerLives() throws InterruptedException {
        http.get("/v3/admin/core/state/readiness").ok();
        GrpcClient.connect(node.grpcPort()).close();
    }

    /** Frames are length, type, flags, stream and payload; the error codes are those of RFC 9113. */
    @ParameterizedTest
    @CsvSource({
        "data on stream 0,        000001 00 00 00000000 ff,         1",
        "a ping of three bytes,   000003 06 00 00000000 010203,     6",
        "headers that are not HPACK, 000005 01 05 00000001 ffffffff0f, 9"
    })
    void aBrokenHttp2FrameIsAnsweredWithGoAway(String what, String frame, int errorCode) throws IOException {
        try (Socket socket = open(node.grpcPort(), PREFACE)) {
            socket.getOutputStream().write(HexFormat.of().parseHex((EMPTY_SETTINGS + frame).replace(" ", "")));

            var in = new DataInputStream(socket.getInputStream());
            int lengthAndType;
            while (((lengthAndType = in.readInt()) & 0xff) != GOAWAY) {
                in.skipNBytes(5 + (lengthAndType >>> 8));
            }
            in.skipNBytes(5 + 4);
            assertThat(in.readInt()).as(what).isEqualTo(errorCode);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\u00ff\u00fe this is no protocol at all, and it goes on for a while\r\n\r\n",
                "POST /nacos/v1/cs/configs HTTP/1.1\r\nHost: localhost\r\nContent-Length: many\r\n\r\n",
                "GET /nacos/v1/cs/configs?group=g&dataId=%zz HTTP/1.1\r\nHost: localhost\r\n\r\n",
                "POST /nacos/v1/cs/configs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 28\r\n"
                        + "Content-Type: application/x-www-form-urlencoded\r\n\r\ndataId=d&group=g&content=%zz"
            })
    void aBrokenHttpRequestIsAnsweredWith400(String request) throws IOException {
        try (Socket socket = open(node.port(), request)) {
            assertThat(new String(socket.getInputStream().readNBytes(12), ISO_8859_1))
                    .matches("HTTP/1\\.[01] 400");
        }
    }

    @Test
    void aPublishThatIsCutOffStoresNothing() throws Exception {
        String request = "POST /nacos/v1/cs/configs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n"
                + "Content-Type: application/x-www-form-urlencoded\r\n\r\ndataId=cut-off&group=DEFAULT_GROUP&content=half";

        open(node.port(), request).close();

        throughout(Duration.ofSeconds(2), () -> api.tryRead("cut-off").hasStatus(404));
    }

    private static Socket open(int port, String firstBytes) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.getOutputStream().write(firstBytes.getBytes(ISO_8859_1));
        return socket;
    }
}
