package dev.muster.cluster;

import com.google.protobuf.ByteString;
import dev.muster.cluster.PeerException.Kind;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The requests on one connection that await a reply. They start on any thread and end on the loop. */
final class Calls {
    static final int MAX_PENDING = 65_536;

    private record Call(CompletableFuture<ByteString> reply, long deadlineNanos) {}

    private final Outbox outbox;
    private final Map<Long, Call> pending = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private volatile boolean closed;

    Calls(Outbox outbox) {
        this.outbox = outbox;
    }

    CompletableFuture<ByteString> start(int channel, ByteString payload, Duration timeout) {
        long id = lastId.incrementAndGet();
        var frame = new Frame(Frame.REQUEST, channel, id, payload);
        var reply = new CompletableFuture<ByteString>();
        // Entered before the look at the flag, so that either close() sees the call or this sees the flag.
        pending.put(id, new Call(reply, System.nanoTime() + timeout.toNanos()));
        if (closed) {
            fail(id, Kind.UNREACHABLE, "the connection to the node has ended");
        } else if (pending.size() > MAX_PENDING || !outbox.offer(frame)) {
            fail(id, Kind.FULL, "too much is already waiting for the node");
        }
        return reply;
    }

    void complete(long id, ByteString reply) {
        Call call = pending.remove(id);
        if (call != null) {
            call.reply.complete(reply);
        }
    }

    void fail(long id, Kind kind, String message) {
        Call call = pending.remove(id);
        if (call != null) {
            call.reply.completeExceptionally(new PeerException(kind, message));
        }
    }

    void expire() {
        long now = System.nanoTime();
        pending.forEach((id, call) -> {
            if (now - call.deadlineNanos > 0) {
                fail(id, Kind.TIMED_OUT, "the node did not reply in time");
            }
        });
    }

    void close(String why) {
        closed = true;
        pending.keySet().forEach(id -> fail(id, Kind.LOST, why));
    }
}
