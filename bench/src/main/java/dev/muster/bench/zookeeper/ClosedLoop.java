package dev.muster.bench.zookeeper;

import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Tally;
import dev.muster.bench.servers.Deployment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.ZooDefs.OpCode;

/** Keeps a number of setData or getData calls in flight, dealt round one session on each node. */
final class ClosedLoop {
    private static final int ZNODES = 10_000;
    private static final int WARMING_TURN_MS = 80;

    private final Sessions sessions;
    private final List<Session> onEachNode;
    private final List<ByteBuf> values = new ArrayList<>();
    private final List<byte[]> requests = new ArrayList<>();
    private final Latencies latencies = new Latencies();
    private final boolean writing;

    // These belong to the sessions' loop.
    private int wanted;
    private int inFlight;
    private CompletableFuture<Boolean> idle = new CompletableFuture<>();
    private long sent;

    /** The highest zxid of a write that has been acknowledged. */
    private long written;

    ClosedLoop(Sessions sessions, Deployment servers, boolean writing) {
        this.sessions = sessions;
        this.writing = writing;
        onEachNode = servers.nodes().stream().map(sessions::open).toList();
        String parent = Sessions.newParent(onEachNode.get(0));
        Sessions.fill(onEachNode.get(0), parent, ZNODES);
        onEachNode.forEach(session -> Sessions.perform(session, Requests.about(OpCode.sync, parent)));
        for (int number = 0; number < ZNODES; number++) {
            String path = parent + "/" + number;
            byte[] value = Requests.value(number);
            values.add(Unpooled.wrappedBuffer(value));
            requests.add(writing ? Requests.setData(path, value) : Requests.read(OpCode.getData, path));
        }
    }

    /**
     * Changes between the loads all the time. Under the heaviest alone, the code that runs once for a batch would stay cold, and
     * the compiler would take the CPU while the lighter ones are measured.
     */
    void warm(Meter meter, int[] loads) throws IOException, InterruptedException {
        meter.warm(1, worker -> {
            for (int load : loads) {
                keepInFlight(load, meter.tally());
                Thread.sleep(WARMING_TURN_MS);
            }
            return true;
        });
        stop();
    }

    void measure(Meter meter, int load) throws IOException, InterruptedException {
        keepInFlight(load, meter.tally());
        // Each reply sends the next request, so no thread is needed.
        meter.measure(0, none -> true);
        stop();
    }

    private void keepInFlight(int load, Tally tally) {
        sessions.onLoop(() -> {
            wanted = load;
            for (int missing = load - inFlight; missing > 0; missing--) send(tally);
        });
    }

    private void stop() {
        var answered = new CompletableFuture<Boolean>();
        sessions.onLoop(() -> {
            wanted = 0;
            idle = answered;
            if (inFlight == 0) answered.complete(true);
        });
        Sessions.await(answered);
    }

    /** The p99 of the measurement that has just ended, and beside it the p50. */
    Sample latency(Meter meter, int seconds) {
        double[] micros = latencies.last(meter.throughput().value() * seconds);
        return meter.sample(Stats.percentile(99, micros), Stats.median(micros));
    }

    private void send(Tally tally) {
        inFlight++;
        int number = (int) (sent % ZNODES);
        long before = written;
        long start = System.nanoTime();
        onEachNode.get((int) (sent++ % onEachNode.size())).send(requests.get(number), (error, zxid, body) -> {
            latencies.add(start);
            boolean right = error == 0 && (writing ? isNewWrite(body, before) : holds(body, values.get(number)));
            if (right) tally.succeed();
            else tally.fail(error == 0 ? "a wrong reply" : "error " + error);
            inFlight--;
            if (right && inFlight < wanted) send(tally);
            else if (inFlight == 0) idle.complete(true);
        });
    }

    private boolean isNewWrite(ByteBuf stat, long before) {
        long mzxid = stat.skipBytes(Long.BYTES).readLong();
        written = Math.max(written, mzxid);
        return mzxid > before;
    }

    static boolean holds(ByteBuf getDataReply, ByteBuf value) {
        return getDataReply.readInt() == Requests.VALUE_BYTES
                && ByteBufUtil.equals(getDataReply, getDataReply.readerIndex(), value, 0, Requests.VALUE_BYTES);
    }
}
