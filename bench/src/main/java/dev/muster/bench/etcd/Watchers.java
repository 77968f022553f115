package dev.muster.bench.etcd;

import com.google.protobuf.ByteString;
import dev.muster.bench.measure.Fanout;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.api.WatchRequest;
import dev.muster.etcd.api.WatchResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** One key and many watchers, each with a stream of its own. */
final class Watchers {
    private static final int WATCHERS = 1000;
    private static final int CONNECTIONS_TO_EACH = 10;
    private static final ByteString KEY = ByteString.copyFromUtf8("/watched");

    private Watchers() {}

    static List<Sample> measure(Deployment servers, Timing timing) throws Exception {
        var fanout = new Fanout(servers, timing, WATCHERS);
        var expected = new AtomicReference<>(ByteString.EMPTY);
        var created = new AtomicInteger();
        var inPlace = new CompletableFuture<Boolean>();
        Consumer<WatchResponse> replies = reply -> {
            if (!reply.getCreated() || reply.getCanceled()) {
                fanout.told(reply.getEventsCount() == 1
                        && reply.getEvents(0).getKv().getValue().equals(expected.get()));
            } else if (created.incrementAndGet() == WATCHERS) {
                inPlace.complete(true);
            }
        };
        // Once they are in place, a stream that ends shows as a watcher that is not told.
        Consumer<String> ended = cause -> inPlace.completeExceptionally(new IOException(cause));
        WatchRequest create = WatchRequest.newBuilder()
                .setCreateRequest(WatchCreateRequest.newBuilder().setKey(KEY))
                .build();
        try (var client = new Client(servers.nodes(), CONNECTIONS_TO_EACH)) {
            client.onLoop(() -> {
                for (int i = 0; i < WATCHERS; i++) client.connection(i).call(Client.WATCH, create, replies, ended);
            });
            Await.result(inPlace);
            return fanout.measure(number -> {
                ByteString value = Client.value(number);
                expected.set(value);
                client.call(
                        number,
                        Client.PUT,
                        PutRequest.newBuilder().setKey(KEY).setValue(value).build());
            });
        }
    }
}
