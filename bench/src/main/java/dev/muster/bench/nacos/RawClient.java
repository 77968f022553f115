package dev.muster.bench.nacos;

import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Node;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The event loop behind a set of {@link RawConnection}s. Closing it closes them. */
final class RawClient implements AutoCloseable {
    private static final int IN_FLIGHT = 64;

    /** The SDK's flow-control window. */
    private static final int WINDOW_BYTES = 1 << 20;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Context loop = vertx.getOrCreateContext();
    private final HttpClientAgent http = vertx.createHttpClient(new HttpClientOptions()
            .setProtocolVersion(HttpVersion.HTTP_2)
            .setHttp2ClearTextUpgrade(false)
            .setInitialSettings(new Http2Settings().setInitialWindowSize(WINDOW_BYTES))
            .setHttp2ConnectionWindowSize(WINDOW_BYTES));

    RawConnection connect(Node node) {
        return connect(node, 1).get(0);
    }

    List<RawConnection> connect(Node node, int count) {
        var connections = new RawConnection[count];
        forEach(0, count, i -> open(node).onSuccess(connection -> connections[i] = connection));
        return List.of(connections);
    }

    /** On the event loop. */
    Future<RawConnection> open(Node node) {
        return http.connect(new HttpConnectOptions().setHost(Node.HOST).setPort(node.port() + 1000))
                .map(RawConnection::new)
                .compose(connection -> connection.handshake().onFailure(cause -> connection.close()));
    }

    /** Starts a call on the event loop, where its reply cannot overtake the handlers that wait for it. */
    <T> Future<T> start(Supplier<Future<T>> call) {
        return Future.future(promise -> loop.runOnContext(nothing -> call.get().onComplete(promise)));
    }

    /** Completes on the event loop, no sooner than a millisecond from now. */
    Future<Void> at(long nanoTime) {
        return vertx.timer(Math.max(1_000_000, nanoTime - System.nanoTime()), TimeUnit.NANOSECONDS);
    }

    /** Blocks for the result, and throws if the call fails. */
    <T> T await(Supplier<Future<T>> call) {
        return join(start(call), 1);
    }

    /** Makes a call for each number of the range, several at a time. Blocks, and throws at the first failure. */
    void forEach(int from, int to, IntFunction<Future<?>> call) {
        Promise<Boolean> done = Promise.promise();
        var next = new AtomicInteger(from);
        var lanes = new AtomicInteger(IN_FLIGHT);
        Runnable lane = new Runnable() {
            @Override
            public void run() {
                int number = next.getAndIncrement();
                if (number < to && !done.future().isComplete()) {
                    call.apply(number).onComplete(result -> run(), done::tryFail);
                } else if (lanes.decrementAndGet() == 0) {
                    done.tryComplete(true);
                }
            }
        };
        for (int i = 0; i < IN_FLIGHT; i++) {
            loop.runOnContext(nothing -> lane.run());
        }
        join(done.future(), 10);
    }

    @Override
    public void close() {
        join(vertx.close(), 1);
    }

    private static <T> T join(Future<T> future, int limitMinutes) {
        return Await.result(future.toCompletionStage(), Duration.ofMinutes(limitMinutes));
    }
}
