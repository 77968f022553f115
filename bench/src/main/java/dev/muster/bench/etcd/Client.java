package dev.muster.bench.etcd;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.muster.bench.etcd.Connection.Method;
import dev.muster.bench.servers.Node;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.StatusResponse;
import dev.muster.etcd.api.TxnResponse;
import dev.muster.etcd.api.WatchResponse;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Connections that are dealt round the nodes, all on one event loop. Any thread. */
final class Client implements AutoCloseable {
    static final Method<PutResponse> PUT = Method.of("KV/Put", PutResponse.parser(), true);
    static final Method<RangeResponse> RANGE = Method.of("KV/Range", RangeResponse.parser(), true);
    static final Method<TxnResponse> TXN = Method.of("KV/Txn", TxnResponse.parser(), true);
    static final Method<Acknowledgement> COMPACT = Method.of("KV/Compact", Acknowledgement.parser(), true);
    static final Method<StatusResponse> STATUS = Method.of("Maintenance/Status", StatusResponse.parser(), true);
    static final Method<WatchResponse> WATCH = Method.of("Watch/Watch", WatchResponse.parser(), false);

    private static final int VALUE_BYTES = 256;
    private static final int PATIENCE_SECONDS = 120;

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final List<Connection> connections;

    Client(List<Node> nodes, int connectionsToEach) {
        connections = IntStream.range(0, nodes.size() * connectionsToEach)
                .mapToObj(i -> new Connection(loop, nodes.get(i % nodes.size())))
                .toList();
    }

    /** Keys sort as their numbers do, up to 8,999,999. */
    static ByteString key(int number) {
        return ByteString.copyFromUtf8("/bench/" + (1_000_000 + number));
    }

    static ByteString value(int number) {
        byte[] value = new byte[VALUE_BYTES];
        new SplittableRandom(number).nextBytes(value);
        return ByteString.copyFrom(value);
    }

    static PutRequest put(int number) {
        return PutRequest.newBuilder()
                .setKey(key(number))
                .setValue(value(number))
                .build();
    }

    Connection connection(long index) {
        return connections.get((int) (index % connections.size()));
    }

    void onLoop(Runnable task) {
        loop.execute(task);
    }

    <R> CompletableFuture<R> start(int connection, Method<R> method, MessageLite request) {
        var reply = new CompletableFuture<R>();
        onLoop(() -> connection(connection)
                .call(method, request, reply::complete, cause -> reply.completeExceptionally(new IOException(cause))));
        return reply;
    }

    <R> R call(int connection, Method<R> method, MessageLite request) {
        return await(start(connection, method, request));
    }

    static <R> R await(CompletableFuture<R> result) {
        return result.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
