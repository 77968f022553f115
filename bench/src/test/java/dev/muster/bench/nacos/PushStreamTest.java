package dev.muster.bench.nacos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bench.nacos.PushStream.Push;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PushStreamTest {
    @Test
    void pushesReadAlikeHoweverTheyAreCut() {
        String list = "NotifySubscriberRequest" + "{\"revision\":\"2\"},{\"revision\":\"21\"},".repeat(9)
                + "\"requestId\":\"47\"";
        String probe = "ClientDetectionRequest{\"requestId\":\"48\"}";
        Buffer wire = Buffer.buffer();
        for (String message : List.of(list, probe)) {
            wire.appendByte((byte) 0).appendInt(message.length()).appendString(message);
        }
        for (int size = 1; size <= wire.length(); size++) {
            List<Push> pushes = new ArrayList<>();
            var stream = new PushStream(pushes::add);
            for (int at = 0; at < wire.length(); at += size) {
                stream.read(wire.getBuffer(at, Math.min(wire.length(), at + size)));
            }
            assertThat(pushes)
                    .containsExactly(
                            new Push("NotifySubscriber", "47", list.length(), 9),
                            new Push("ClientDetection", "48", probe.length(), 0));
        }
    }
}
