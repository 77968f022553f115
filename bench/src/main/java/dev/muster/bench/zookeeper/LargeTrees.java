package dev.muster.bench.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.measure.Values;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.ZooDefs.OpCode;

/** One fresh node with many znodes. */
final class LargeTrees {
    private static final int WIDE = 100_000;
    private static final int CHILDREN = 1000;
    private static final int IN_FLIGHT = 500;
    private static final int LISTINGS = 30;

    private LargeTrees() {}

    static Row size(String id, int znodes) {
        String size = String.format(Locale.ROOT, "%,d znodes: ", znodes);
        List<Metric> metrics = List.of(
                Metric.of(size + "live heap", Unit.MEGABYTES),
                Metric.of(size + "resident memory after loading", Unit.MEGABYTES),
                Metric.of(size + "restart to first read", Unit.MILLIS));
        return Row.of(id, Effort.ONCE, metrics, (servers, timing) -> sizeAndRestart(servers, znodes));
    }

    static Row wideParent(String id) {
        List<Metric> metrics = List.of(
                Metric.of("Creates under one parent, up to 100,000", Unit.PER_SECOND),
                Metric.of("getChildren of that parent, p50", Unit.MILLIS));
        return Row.of(id, Effort.ONCE, metrics, (servers, timing) -> growAndList(servers));
    }

    private static List<Sample> sizeAndRestart(Deployment servers, int znodes) throws Exception {
        servers.startAfresh();
        Node node = servers.node(0);
        String last = "";
        try (var sessions = new Sessions()) {
            Session session = sessions.open(node.port());
            for (int made = 0; made < znodes; made += CHILDREN) {
                last = Sessions.newParent(session);
                Sessions.fill(session, last, CHILDREN - 1);
            }
        }
        Sample resident = Sample.of(Unit.megabytes(node.residentBytes()));
        Sample heap = Sample.of(Unit.megabytes(node.liveHeapBytes()));
        long launched = servers.restart();
        try (var sessions = new Sessions()) {
            Session session = sessions.open(node.port());
            ByteBuf value = Unpooled.wrappedBuffer(Values.of(CHILDREN - 2));
            byte[] read = Requests.read(OpCode.getData, last + "/" + (CHILDREN - 2));
            Await.result(session.call(read, body -> Requests.holds(body, value)));
            Sample restart = Sample.millisSince(launched);
            // A tree begins with /zookeeper and its two children.
            Await.result(session.call(
                    Requests.about(OpCode.getAllChildrenNumber, "/"), body -> body.readInt() == znodes + 3));
            return List.of(heap, resident, restart);
        }
    }

    private static List<Sample> growAndList(Deployment servers) throws Exception {
        servers.startAfresh();
        Node node = servers.node(0);
        try (var sessions = new Sessions()) {
            Session session = sessions.open(node.port());
            String parent = Sessions.newParent(session);
            long start = System.nanoTime();
            Deque<CompletableFuture<Boolean>> inFlight = new ArrayDeque<>();
            for (int child = 0; child < WIDE; child++) {
                if (inFlight.size() == IN_FLIGHT) Await.result(inFlight.remove());
                String path = parent + "/" + child;
                inFlight.add(session.call(
                        Requests.create(path, Values.of(child)),
                        body -> body.skipBytes(Integer.BYTES).toString(UTF_8).equals(path)));
            }
            inFlight.forEach(Await::result);
            Sample creates = Sample.of(WIDE * 1e9 / (System.nanoTime() - start));

            double[] millis = new double[LISTINGS];
            for (int i = 0; i < LISTINGS; i++) {
                // A change before each listing, as in a queue, keeps a cached reply out of the figure.
                int children = WIDE + i + 1;
                Sessions.perform(session, Requests.create(parent + "/" + (children - 1), new byte[0]));
                long asked = System.nanoTime();
                Await.result(
                        session.call(Requests.read(OpCode.getChildren, parent), body -> body.readInt() == children));
                millis[i] = (System.nanoTime() - asked) / 1e6;
            }
            return List.of(creates, Sample.of(Stats.median(millis)));
        }
    }
}
