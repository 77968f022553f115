package dev.muster.zookeeper.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.junit.jupiter.api.Test;

class JuteTest {
    private static byte[] encode(Body body) throws IOException {
        ByteBuf buffer = Unpooled.buffer();
        body.writeTo(new JuteOutput(buffer));
        return ByteBufUtil.getBytes(buffer);
    }

    @Property(tries = 100, seed = "1")
    void agreesWithJutesOwnCodec(@ForAll byte[] data, @ForAll long ttl, @ForAll boolean nulls) throws IOException {
        Record record = new CreateTTLRequest(
                "/\u914d\u7f6e" + ttl, nulls ? null : data, nulls ? null : ZooDefs.Ids.CREATOR_ALL_ACL, 5, ttl);
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        record.serialize(BinaryOutputArchive.getArchive(expected), "");

        assertThat(encode(Body.of(record))).isEqualTo(expected.toByteArray());
        Record read = new JuteInput(ByteBuffer.wrap(expected.toByteArray())).read(new CreateTTLRequest());
        assertThat(encode(Body.of(read))).isEqualTo(expected.toByteArray());
    }

    @Test
    void aFrameThatIsCutShortIsRefused() throws IOException {
        byte[] whole = encode(new Load(
                true, 1, List.of(new Load.Node("/a", new byte[3], ZooDefs.Ids.OPEN_ACL_UNSAFE, new Stat(), 0))));
        assertThat(encode(Load.read(new JuteInput(ByteBuffer.wrap(whole))))).isEqualTo(whole);
        for (int length = 0; length < whole.length; length++) {
            JuteInput in = new JuteInput(ByteBuffer.wrap(whole, 0, length));
            assertThatThrownBy(() -> Load.read(in)).hasMessage("MARSHALLING");
        }
    }

    @Test
    void aLengthBeyondTheFrameIsRefused() {
        for (int length : new int[] {Integer.MAX_VALUE, 1 << 30, 9, -2, Integer.MIN_VALUE}) {
            ByteBuffer frame = ByteBuffer.allocate(12).putInt(0, length);
            assertThatThrownBy(() -> new JuteInput(frame.duplicate()).readBuffer(""))
                    .hasMessage("MARSHALLING");
            assertThatThrownBy(() -> new JuteInput(frame.duplicate()).startVector(""))
                    .hasMessage("MARSHALLING");
        }
    }
}
