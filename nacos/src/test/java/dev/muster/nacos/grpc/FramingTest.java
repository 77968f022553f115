package dev.muster.nacos.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.grpc.Deframer;
import dev.muster.grpc.Intake;
import dev.muster.grpc.StatusException;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramingTest {
    private final Deframer deframer = new Deframer(new Intake(1 << 30));

    private static Buffer header(int flag, int length) {
        return Buffer.buffer().appendByte((byte) flag).appendInt(length);
    }

    @Property(seed = "1", tries = 100)
    void messagesComeBackHoweverTheStreamIsCut(@ForAll long seed) {
        Random random = new Random(seed);
        List<Message> sent = new ArrayList<>();
        Buffer stream = Buffer.buffer();
        for (int i = 0; i < 5; i++) {
            byte[] body = new byte[random.nextInt(1 << random.nextInt(17))];
            random.nextBytes(body);
            sent.add(new Message("Type" + i, ByteString.copyFrom(body)));
            stream.appendBuffer(sent.get(i).frame());
        }
        List<ByteString> payloads = new ArrayList<>();

        for (int at = 0, end; at < stream.length(); at = end) {
            end = Math.min(stream.length(), at + 1 + random.nextInt(1 << random.nextInt(15)));
            deframer.feed(stream.getBuffer(at, end), payloads::add);
        }

        List<Message> received = new ArrayList<>();
        for (ByteString payload : payloads) received.add(Message.decode(payload).message());
        assertThat(received).isEqualTo(sent);
        assertThat(deframer.discard()).isFalse();
    }

    @Test
    void anEmptyMessageIsAMessage() {
        List<ByteString> payloads = new ArrayList<>();
        deframer.feed(header(0, 0).appendBuffer(header(0, 0)), payloads::add);

        assertThat(payloads).containsExactly(ByteString.EMPTY, ByteString.EMPTY);
    }

    @ParameterizedTest
    @CsvSource({"0, 33554433, limit", "0, -1, limit", "1, 10, compressed", "7, 10, unknown flag"})
    void aBadHeaderIsRefusedBeforeItsBodyArrives(int flag, int length, String reason) {
        assertThatThrownBy(() -> deframer.feed(header(flag, length), payload -> {}))
                .isInstanceOf(StatusException.class)
                .hasMessageContaining(reason);
    }
}
