package dev.muster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.muster.cluster.wire.Hello;
import dev.muster.fuzz.Fake;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.vertx.core.internal.net.NetSocketInternal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** What arrives on the peer port, in parts: once from a stranger, who must get no further, and once after a proof of the secret. */
class PeerFuzzTest extends Target {
    private static final TransportSettings SETTINGS = new TransportSettings(
            new NodeAddress("127.0.0.1", 8848), List.of(), PeerSecret.random(), "", () -> 0, null);

    private static Identity identity;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        identity = Identity.open(folder);
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                conversation("127.0.0.2:8848"),
                conversation("[::1%lo]:8848"),
                conversation("localhost:8848"),
                Parts.of(Authentication.GREETING + "c".repeat(32), "p".repeat(32)));
    }

    @Test
    void theSeedsReachTheHandlers() {
        assertThat(serve(conversation("127.0.0.2:8848"), true)).containsExactly("message", "request");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> {
            if (!serve(input, false).isEmpty()) throw new AssertionError("a stranger has reached a handler");
            serve(input, true);
        });
    }

    private static List<String> serve(byte[] input, boolean proved) {
        List<String> handled = new ArrayList<>();
        Handlers handlers = new Handlers();
        handlers.messages.put(1, (peer, payload) -> handled.add(payload.toStringUtf8()));
        handlers.requests.put(1, (peer, payload) -> {
            handled.add(payload.toStringUtf8());
            return CompletableFuture.completedFuture(payload);
        });
        EmbeddedChannel channel = new EmbeddedChannel(new ChannelInboundHandlerAdapter());
        new Acceptor(new Roster(identity, SETTINGS), SETTINGS, handlers, peer -> {})
                .accept(Fake.of(
                        NetSocketInternal.class,
                        (channelHandlerContext, arguments) -> channel.pipeline().lastContext()));
        if (proved) prove(channel);
        for (byte[] part : Parts.split(input)) {
            if (channel.isOpen()) channel.writeInbound(Unpooled.wrappedBuffer(part));
        }
        channel.finishAndReleaseAll();
        return handled;
    }

    private static void prove(EmbeddedChannel channel) {
        Authentication dialler = new Authentication(
                SETTINGS.secret(), true, bytes -> channel.writeInbound(Unpooled.wrappedBuffer(bytes)));
        dialler.start();
        dialler.advance(Unpooled.wrappedBuffer(channel.<ByteBuf>readOutbound(), channel.readOutbound()));
    }

    private static byte[] conversation(String address) {
        Hello hello =
                Parts.message(Hello.class, "protocol: 1 node_id: 1 run_id: 2 cluster_id: 3 address: '" + address + "'");
        return Parts.join(List.of(
                frame(Frame.HELLO, hello.toByteString()),
                frame(Frame.HEARTBEAT, ByteString.copyFrom(new byte[3 * Long.BYTES])),
                frame(Frame.MESSAGE, ByteString.copyFromUtf8("message")),
                frame(Frame.REQUEST, ByteString.copyFromUtf8("request")),
                frame(Frame.REPLY, ByteString.EMPTY),
                frame(Frame.FAILURE, ByteString.EMPTY)));
    }

    private static byte[] frame(byte type, ByteString payload) {
        Frame frame = new Frame(type, 1, 1, payload);
        ByteBuf out = Unpooled.buffer(frame.size());
        frame.write(out);
        return ByteBufUtil.getBytes(out);
    }
}
