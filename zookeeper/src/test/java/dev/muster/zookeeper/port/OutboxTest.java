package dev.muster.zookeeper.port;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private static final int LIMIT = 1 << 20;

    private final Budget large = new Budget(LIMIT);
    private final Budget backlog = new Budget(LIMIT);

    /** A client whose socket takes nothing. */
    private final class Stuck {
        final EmbeddedChannel channel = new EmbeddedChannel(
                new ChannelOutboundHandlerAdapter() {
                    @Override
                    public void flush(ChannelHandlerContext context) {}
                },
                new ChannelOutboundHandlerAdapter());
        final Outbox outbox = new Outbox(channel.pipeline().lastContext(), large, backlog);

        void close() {
            var unused = channel.close();
            outbox.discard();
        }
    }

    @Test
    void slowReadersAreBoundedTogetherAndGiveAllBack() {
        Body event = new Body.Raw(new byte[1000]);
        List<Stuck> clients = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            Stuck client = new Stuck();
            clients.add(client);
            for (int sent = 0; sent < 200; sent++) client.outbox.send(event);
        }

        assertThat(clients.get(0).outbox.failure()).isNull();
        assertThat(clients.get(9).outbox.failure()).contains("reads too slowly");
        clients.forEach(Stuck::close);
        assertThat(backlog.hasRoom(2L * LIMIT)).isTrue();
    }

    @Test
    void aLargeReplyWaitsForRoomAndIsNotEncodedMeanwhile() {
        AtomicInteger encodings = new AtomicInteger();
        Body reply = out -> {
            encodings.incrementAndGet();
            out.raw(new byte[LIMIT]);
        };
        Stuck first = new Stuck();
        Stuck second = new Stuck();
        first.outbox.send(reply);
        second.outbox.send(reply);
        for (int tick = 0; tick < 5; tick++) second.outbox.resume();
        assertThat(second.outbox.isClogged()).isTrue();
        assertThat(encodings).hasValue(2);

        first.close();
        second.outbox.resume();
        assertThat(second.outbox.isClogged()).isFalse();
        assertThat(second.outbox.failure()).isNull();
        second.close();
    }

    @Test
    void aWaitingReplyCountsForTheRequestThatItKeeps() {
        byte[] path = new byte[LIMIT];
        List<Stuck> clients = List.of(new Stuck(), new Stuck(), new Stuck());
        for (Stuck client : clients) client.outbox.send(new Answer(1, 1, Code.OK, out -> out.raw(path), path.length));

        assertThat(clients.get(2).outbox.failure()).contains("reads too slowly");
        clients.forEach(Stuck::close);
    }

    @Test
    void whatIsSparedStaysForOthers() {
        assertThat(large.tryTake(LIMIT / 2, LIMIT / 4)).isTrue();
        assertThat(large.tryTake(LIMIT / 2, LIMIT / 4)).isFalse();
        assertThat(large.tryTake(LIMIT / 2)).isTrue();
    }
}
