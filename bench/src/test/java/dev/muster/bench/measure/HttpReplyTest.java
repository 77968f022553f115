package dev.muster.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HttpReplyTest {
    @Test
    void aSizedReplyIsWholeOnlyWithItsLastByte() {
        assertParsedOnlyWhenWhole("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok", new HttpReply(true, false, "ok"));
    }

    @Test
    void aChunkedReplyIsWholeOnlyWithItsLastByte() {
        String head = "HTTP/1.1 503 \r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n";
        assertParsedOnlyWhenWhole(
                head + "a\r\nnot\r\nready\r\n1\r\n!\r\n0\r\n\r\n", new HttpReply(false, true, "not\r\nready!"));
    }

    private static void assertParsedOnlyWhenWhole(String wire, HttpReply expected) {
        for (int length = 0; length < wire.length(); length++) {
            assertThat(HttpReply.parse(wire.substring(0, length))).isNull();
        }
        assertThat(HttpReply.parse(wire)).isEqualTo(expected);
    }
}
