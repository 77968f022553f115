package dev.muster.bench.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.ZooDefs.OpCode;

/** One fresh node with many znodes. */
final class LargeTrees {
    static final int WIDE = 100_000;

    private static final int CHILDREN = 1000;
    private static final int IN_FLIGHT = 500;
    private static final int LISTINGS = 30;

    private LargeTrees() {}

    /** The live heap, the resident memory, and the time from a launch to the first read. */
    static List<Sample> sizeAndRestart(Deployment servers, int znodes) throws Exception {
        Node node = fresh(servers);
        String last = "";
        try (var sessions = new Sessions()) {
            Session session = sessions.open(node);
            for (int made = 0; made < znodes; made += CHILDREN) {
                last = Sessions.newParent(session);
                Sessions.fill(session, last, CHILDREN - 1);
            }
        }
        Sample resident = Sample.of(node.residentBytes() / 1e6);
        Sample heap = Sample.of(node.liveHeapBytes() / 1e6);
        node.stop();
        long start = System.nanoTime();
        node.launch();
        servers.awaitServing();
        try (var sessions = new Sessions()) {
            Session session = sessions.open(node);
            ByteBuf value = Unpooled.wrappedBuffer(Requests.value(CHILDREN - 2));
            byte[] read = Requests.read(OpCode.getData, last + "/" + (CHILDREN - 2));
            Sessions.await(session.call(read, body -> ClosedLoop.holds(body, value)));
            Sample restart = Sample.of((System.nanoTime() - start) / 1e6);
            // A tree begins with /zookeeper and its two children.
            Sessions.await(session.call(
                    Requests.about(OpCode.getAllChildrenNumber, "/"), body -> body.readInt() == znodes + 3));
            return List.of(heap, resident, restart);
        }
    }

    /** The rate of creates while one parent grows, and the median time to list it. */
    static List<Sample> wideParent(Deployment servers) throws Exception {
        Node node = fresh(servers);
        try (var sessions = new Sessions()) {
            Session session = sessions.open(node);
            String parent = Sessions.newParent(session);
            long start = System.nanoTime();
            Deque<CompletableFuture<Boolean>> inFlight = new ArrayDeque<>();
            for (int child = 0; child < WIDE; child++) {
                if (inFlight.size() == IN_FLIGHT) Sessions.await(inFlight.remove());
                String path = parent + "/" + child;
                inFlight.add(session.call(
                        Requests.create(path, Requests.value(child)),
                        body -> body.skipBytes(Integer.BYTES).toString(UTF_8).equals(path)));
            }
            inFlight.forEach(Sessions::await);
            Sample creates = Sample.of(WIDE * 1e9 / (System.nanoTime() - start));

            double[] millis = new double[LISTINGS];
            for (int i = 0; i < LISTINGS; i++) {
                // A change before each listing, as in a queue, keeps a cached reply out of the figure.
                int children = WIDE + i + 1;
                Sessions.perform(session, Requests.create(parent + "/" + (children - 1), new byte[0]));
                long asked = System.nanoTime();
                Sessions.await(
                        session.call(Requests.read(OpCode.getChildren, parent), body -> body.readInt() == children));
                millis[i] = (System.nanoTime() - asked) / 1e6;
            }
            return List.of(creates, Sample.of(Stats.median(millis)));
        }
    }

    private static Node fresh(Deployment servers) throws Exception {
        servers.install();
        servers.launch();
        servers.awaitServing();
        return servers.node(0);
    }
}
