package dev.muster.bench.etcd;

import com.google.protobuf.MessageLite;
import dev.muster.bench.etcd.Connection.Method;
import dev.muster.bench.measure.ClosedLoop;
import dev.muster.bench.measure.ClosedLoop.Level;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Deployment;
import dev.muster.etcd.api.CompactionRequest;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RangeRequest;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Closed loops of puts or linearizable gets. Like etcd's own client, they send each request to the next node. */
final class Throughput<R> implements ClosedLoop.Calls {
    private static final int KEYS = 10_000;

    private final Client client;
    private final Method<R> method;
    private final List<? extends MessageLite> requests;
    private final Check<R> check;

    /** The highest revision that any reply has shown. */
    private long seen;

    private interface Check<R> {
        /** The reply's revision, or -1 if it is wrong for this key. {@code seen} is as it was when the request left. */
        long revision(R reply, int key, long seen);
    }

    private Throughput(Client client, Method<R> method, List<? extends MessageLite> requests, Check<R> check) {
        this.client = client;
        this.method = method;
        this.requests = requests;
        this.check = check;
    }

    static List<Sample> puts(Deployment servers, Timing timing, List<Level> levels) throws Exception {
        try (var client = new Client(servers.nodes(), 1)) {
            var calls = new Throughput<>(client, Client.PUT, stored(), (reply, key, seen) -> {
                long revision = reply.getHeader().getRevision();
                return revision > seen ? revision : -1;
            });
            List<Sample> samples = new ClosedLoop(servers, timing, client::onLoop, calls).measure(levels);
            compact(client);
            return samples;
        }
    }

    static List<Sample> gets(Deployment servers, Timing timing, List<Level> levels) throws Exception {
        List<PutRequest> stored = stored();
        List<RangeRequest> gets = stored.stream()
                .map(put -> RangeRequest.newBuilder().setKey(put.getKey()).build())
                .toList();
        try (var client = new Client(servers.nodes(), 1)) {
            if (timing.first()) client.fill(KEYS);
            var calls = new Throughput<>(client, Client.RANGE, gets, (reply, key, seen) -> {
                long revision = reply.getHeader().getRevision();
                boolean right = reply.getKvsCount() == 1
                        && reply.getKvs(0).getValue().equals(stored.get(key).getValue());
                return right && revision >= seen ? revision : -1;
            });
            return new ClosedLoop(servers, timing, client::onLoop, calls).measure(levels);
        }
    }

    private static List<PutRequest> stored() {
        return IntStream.range(0, KEYS).mapToObj(Client::put).toList();
    }

    @Override
    public void send(long number, Consumer<@Nullable String> done) {
        int key = (int) (number % KEYS);
        long before = seen;
        Consumer<R> replies = reply -> {
            long revision = check.revision(reply, key, before);
            seen = Math.max(seen, revision);
            done.accept(revision < 0 ? "a wrong reply: " + reply : null);
        };
        client.connection(number).call(method, requests.get(key), replies, done);
    }

    /** Between rounds and unmeasured, so that no round inherits the history of those before it. */
    private static void compact(Client client) {
        long revision = client.call(0, Client.PUT, Client.put(0)).getHeader().getRevision();
        client.call(
                0,
                Client.COMPACT,
                CompactionRequest.newBuilder()
                        .setRevision(revision)
                        .setPhysical(true)
                        .build());
    }
}
