package dev.muster.bench.etcd;

import com.google.protobuf.MessageLite;
import dev.muster.bench.etcd.Connection.Method;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Tally;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Deployment;
import dev.muster.etcd.api.CompactionRequest;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RangeRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Closed loops of puts or linearizable gets. Like etcd's own client, they send each request to the next node. */
final class Throughput<R> {
    /** The heaviest comes first, since it warms the servers soonest. */
    static final List<Integer> IN_FLIGHT = List.of(512, 64, 1);

    private static final int KEYS = 10_000;

    private final Method<R> method;
    private final List<? extends MessageLite> requests;
    private final Check<R> check;
    private volatile boolean running;
    private long sent;
    private int open;

    /** The highest revision that any reply has shown. */
    private long seen;

    private interface Check<R> {
        /** The reply's revision, or -1 if it is wrong for this key. {@code seen} is as it was when the request left. */
        long revision(R reply, int key, long seen);
    }

    private Throughput(Method<R> method, List<? extends MessageLite> requests, Check<R> check) {
        this.method = method;
        this.requests = requests;
        this.check = check;
    }

    static List<Sample> puts(Deployment servers, Timing timing) throws Exception {
        return new Throughput<>(Client.PUT, puts(), (reply, key, seen) -> {
                    long revision = reply.getHeader().getRevision();
                    return revision > seen ? revision : -1;
                })
                .measure(servers, timing);
    }

    static List<Sample> gets(Deployment servers, Timing timing) throws Exception {
        List<PutRequest> stored = puts();
        try (var client = new Client(servers.nodes(), 1)) {
            if (timing.first()) ManyKeys.fill(client, KEYS);
        }
        List<RangeRequest> gets = stored.stream()
                .map(put -> RangeRequest.newBuilder().setKey(put.getKey()).build())
                .toList();
        return new Throughput<>(Client.RANGE, gets, (reply, key, seen) -> {
                    long revision = reply.getHeader().getRevision();
                    boolean right = reply.getKvsCount() == 1
                            && reply.getKvs(0).getValue().equals(stored.get(key).getValue());
                    return right && revision >= seen ? revision : -1;
                })
                .measure(servers, timing);
    }

    private static List<PutRequest> puts() {
        return IntStream.range(0, KEYS).mapToObj(Client::put).toList();
    }

    private List<Sample> measure(Deployment servers, Timing timing) throws Exception {
        List<Sample> samples = new ArrayList<>();
        try (var client = new Client(servers.nodes(), 1)) {
            for (int inFlight : IN_FLIGHT) {
                boolean first = timing.first() && samples.isEmpty();
                var meter = new Meter(servers, new Timing(first, timing.warmCapSeconds(), timing.measureSeconds()));
                var drained = new CompletableFuture<Boolean>();
                running = true;
                client.onLoop(() -> {
                    open = inFlight;
                    for (int i = 0; i < inFlight; i++) send(client, meter.tally(), drained);
                });
                // The load keeps itself going, on the client's loop.
                meter.measure(0, worker -> true);
                running = false;
                Client.await(drained);
                samples.add(meter.throughput());
            }
            compact(client);
        }
        return samples;
    }

    /** A call that fails is not replaced, so that a dead server does not make the loop spin. */
    private void send(Client client, Tally tally, CompletableFuture<Boolean> drained) {
        int key = (int) (sent % KEYS);
        long before = seen;
        client.connection(sent++)
                .call(
                        method,
                        requests.get(key),
                        reply -> {
                            long revision = check.revision(reply, key, before);
                            seen = Math.max(seen, revision);
                            if (revision < 0) tally.fail("a wrong reply: " + reply);
                            else tally.succeed();
                            if (running) send(client, tally, drained);
                            else if (--open == 0) drained.complete(true);
                        },
                        cause -> {
                            tally.fail(cause);
                            if (--open == 0) drained.complete(true);
                        });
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
