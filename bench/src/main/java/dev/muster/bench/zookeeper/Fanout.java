package dev.muster.bench.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Tally;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Deployment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Many sessions with a persistent watch on one znode. It changes again when all of them have been told. */
final class Fanout {
    private static final int WATCHERS = 1000;
    private static final int DATA_CHANGED = 3;

    private final Semaphore told = new Semaphore(0);
    private final Latencies latencies = new Latencies();
    private volatile int changes;

    /** The servers' CPU for each event, and the median time to the last watcher. */
    List<Sample> measure(Deployment servers, Timing timing) throws Exception {
        var meter = new Meter(servers, timing);
        try (var sessions = new Sessions()) {
            Session writer = sessions.open(servers.node(0));
            String path = Sessions.newParent(writer);
            for (int i = 0; i < WATCHERS; i++) {
                Session watcher = sessions.open(servers.node(i), listener(path, meter.tally()));
                Sessions.perform(watcher, Requests.persistentWatch(path));
            }
            meter.measure(1, worker -> change(writer, path));
            double[] last = latencies.last(meter.throughput().value() * timing.measureSeconds() / WATCHERS);
            return List.of(meter.cpu(), meter.sample(Stats.median(last) / 1e3, Double.NaN));
        }
    }

    private boolean change(Session writer, String path) throws IOException, InterruptedException {
        int number = changes + 1;
        changes = number;
        long start = System.nanoTime();
        Sessions.perform(writer, Requests.setData(path, Requests.value(number)));
        if (!told.tryAcquire(WATCHERS, 1, TimeUnit.MINUTES)) throw new IOException("a watcher was never told");
        latencies.add(start);
        return true;
    }

    private Consumer<ByteBuf> listener(String path, Tally tally) {
        ByteBuf expected = Unpooled.copiedBuffer(path, UTF_8);
        var heard = new AtomicInteger();
        return event -> {
            // The connection's state and the path's length lie between the type and the path.
            tally.count(() -> heard.incrementAndGet() == changes
                    && event.readInt() == DATA_CHANGED
                    && event.skipBytes(2 * Integer.BYTES).equals(expected));
            told.release();
        };
    }
}
