package dev.muster.bench.etcd;

import com.google.protobuf.ByteString;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Tally;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Deployment;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.api.WatchRequest;
import dev.muster.etcd.api.WatchResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** One key and many watchers, each with a stream of its own. The next change is made when all have seen the last. */
final class Watchers {
    private static final int WATCHERS = 1000;
    private static final int CONNECTIONS_TO_EACH = 10;
    private static final ByteString KEY = ByteString.copyFromUtf8("/watched");

    private final List<Timed> changes = new ArrayList<>();
    private volatile Change current = new Change(ByteString.EMPTY);

    private record Timed(long startNanos, double millis) {}

    private record Change(ByteString value, AtomicInteger waiting, CompletableFuture<Long> seenByAll) {
        Change(ByteString value) {
            this(value, new AtomicInteger(WATCHERS), new CompletableFuture<>());
        }
    }

    /** The servers' CPU for each delivery, and the median time to the last watcher. */
    List<Sample> measure(Deployment servers, Timing timing) throws Exception {
        var meter = new Meter(servers, timing);
        try (var client = new Client(servers.nodes(), CONNECTIONS_TO_EACH)) {
            WatchRequest create = WatchRequest.newBuilder()
                    .setCreateRequest(WatchCreateRequest.newBuilder().setKey(KEY))
                    .build();
            client.onLoop(() -> {
                for (int i = 0; i < WATCHERS; i++) {
                    client.connection(i)
                            .call(
                                    Client.WATCH,
                                    create,
                                    reply -> receive(reply, meter.tally()),
                                    cause -> current.seenByAll.completeExceptionally(new IllegalStateException(cause)));
                }
            });
            Client.await(current.seenByAll);
            meter.measure(1, worker -> change(client));
            long since = System.nanoTime() - timing.measureSeconds() * 1_000_000_000L;
            double[] millis = changes.stream()
                    .filter(change -> change.startNanos - since >= 0)
                    .mapToDouble(Timed::millis)
                    .toArray();
            return List.of(meter.cpu(), meter.sample(Stats.median(millis), Double.NaN));
        }
    }

    private boolean change(Client client) {
        var change = new Change(Client.value(changes.size()));
        current = change;
        long start = System.nanoTime();
        client.call(
                changes.size(),
                Client.PUT,
                PutRequest.newBuilder().setKey(KEY).setValue(change.value).build());
        return changes.add(new Timed(start, (Client.await(change.seenByAll) - start) / 1e6));
    }

    private void receive(WatchResponse reply, Tally tally) {
        Change change = current;
        boolean right = change.value.isEmpty()
                ? reply.getCreated() && !reply.getCanceled()
                : reply.getEventsCount() == 1
                        && reply.getEvents(0).getKv().getValue().equals(change.value);
        if (right) tally.succeed();
        else tally.fail("a wrong event: " + reply);
        if (change.waiting.decrementAndGet() == 0) change.seenByAll.complete(System.nanoTime());
    }
}
