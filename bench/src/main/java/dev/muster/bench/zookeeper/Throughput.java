package dev.muster.bench.zookeeper;

import dev.muster.bench.measure.ClosedLoop;
import dev.muster.bench.measure.ClosedLoop.Level;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Values;
import dev.muster.bench.servers.Deployment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.jspecify.annotations.Nullable;

/** Closed loops of setData or getData, dealt round one session on each node. */
final class Throughput implements ClosedLoop.Calls {
    private static final int ZNODES = 10_000;

    private final List<Session> onEachNode;
    private final List<ByteBuf> values = new ArrayList<>();
    private final List<byte[]> requests = new ArrayList<>();
    private final boolean writing;

    /** The highest zxid of a write that has been acknowledged. */
    private long written;

    private Throughput(List<Session> onEachNode, boolean writing) {
        this.onEachNode = onEachNode;
        this.writing = writing;
        String parent = Sessions.newParent(onEachNode.get(0));
        Sessions.fill(onEachNode.get(0), parent, ZNODES);
        onEachNode.forEach(session -> Sessions.perform(session, Requests.about(OpCode.sync, parent)));
        for (int number = 0; number < ZNODES; number++) {
            String path = parent + "/" + number;
            byte[] value = Values.of(number);
            values.add(Unpooled.wrappedBuffer(value));
            requests.add(writing ? Requests.setData(path, value) : Requests.read(OpCode.getData, path));
        }
    }

    static List<Sample> measure(Deployment servers, Timing timing, boolean writing, List<Level> levels)
            throws Exception {
        try (var sessions = new Sessions()) {
            List<Session> onEachNode = servers.nodes().stream()
                    .map(node -> sessions.open(node.port()))
                    .toList();
            return new ClosedLoop(servers, timing, sessions::onLoop, new Throughput(onEachNode, writing))
                    .measure(levels);
        }
    }

    @Override
    public void send(long number, Consumer<@Nullable String> done) {
        int znode = (int) (number % ZNODES);
        long before = written;
        onEachNode.get((int) (number % onEachNode.size())).send(requests.get(znode), (error, body) -> {
            if (error != 0) done.accept("error " + error);
            else if (writing ? isNewWrite(body, before) : Requests.holds(body, values.get(znode))) done.accept(null);
            else done.accept("a wrong reply");
        });
    }

    private boolean isNewWrite(ByteBuf stat, long before) {
        long mzxid = stat.skipBytes(Long.BYTES).readLong();
        written = Math.max(written, mzxid);
        return mzxid > before;
    }
}
