package dev.muster.bench.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.measure.Fanout;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Values;
import dev.muster.bench.servers.Deployment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Many sessions with a persistent watch on one znode. */
final class Watchers {
    private static final int WATCHERS = 1000;
    private static final int DATA_CHANGED = 3;

    private Watchers() {}

    static List<Sample> measure(Deployment servers, Timing timing) throws Exception {
        var fanout = new Fanout(servers, timing, WATCHERS);
        try (var sessions = new Sessions()) {
            Session writer = sessions.open(servers.node(0).port());
            String path = Sessions.newParent(writer);
            IntStream.range(0, WATCHERS)
                    .mapToObj(i -> sessions.open(servers.node(i).port(), listener(path, fanout)))
                    .forEach(watcher -> Sessions.perform(watcher, Requests.persistentWatch(path)));
            return fanout.measure(number -> Sessions.perform(writer, Requests.setData(path, Values.of(number))));
        }
    }

    private static Consumer<ByteBuf> listener(String path, Fanout fanout) {
        ByteBuf expected = Unpooled.copiedBuffer(path, UTF_8);
        var heard = new AtomicInteger();
        // The connection's state and the path's length lie between the type and the path.
        return event -> fanout.told(heard.incrementAndGet() == fanout.change()
                && event.readInt() == DATA_CHANGED
                && event.skipBytes(2 * Integer.BYTES).equals(expected));
    }
}
