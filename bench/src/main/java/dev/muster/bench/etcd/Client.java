package dev.muster.bench.etcd;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.muster.bench.etcd.Connection.Method;
import dev.muster.bench.measure.Values;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Node;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.SnapshotResponse;
import dev.muster.etcd.api.StatusResponse;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.TxnResponse;
import dev.muster.etcd.api.WatchResponse;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.util.List;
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
    static final Method<SnapshotResponse> SNAPSHOT =
            Method.of("Maintenance/Snapshot", SnapshotResponse.parser(), false);
    static final Method<WatchResponse> WATCH = Method.of("Watch/Watch", WatchResponse.parser(), false);

    private static final int KEYS_PER_TXN = 100;
    private static final int WRITERS = 4;

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final List<Connection> connections;

    Client(List<Node> nodes, int connectionsToEach) {
        this(IntStream.range(0, nodes.size() * connectionsToEach)
                .mapToObj(i -> nodes.get(i % nodes.size()).port())
                .toList());
    }

    /** With a connection for each entry. */
    Client(List<Integer> ports) {
        connections = ports.stream().map(port -> new Connection(loop, port)).toList();
    }

    /** Keys sort as their numbers do, up to 8,999,999. */
    static ByteString key(int number) {
        return ByteString.copyFromUtf8("/bench/" + (1_000_000 + number));
    }

    static ByteString value(int number) {
        return ByteString.copyFrom(Values.of(number));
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
        return Await.result(start(connection, method, request));
    }

    /** Blocks, and gives the bytes of all the replies. */
    long weigh(int connection, Method<?> method, MessageLite request) {
        var bytes = new CompletableFuture<Long>();
        onLoop(() -> connection(connection).weigh(method, request, bytes));
        return Await.result(bytes);
    }

    /** Writes the keys from 0 to before that number. */
    void fill(int keys) {
        Workers.once(WRITERS, writer -> {
            for (int from = writer * KEYS_PER_TXN; from < keys; from += WRITERS * KEYS_PER_TXN) {
                TxnRequest.Builder txn = TxnRequest.newBuilder();
                for (int key = from; key < Math.min(keys, from + KEYS_PER_TXN); key++)
                    txn.addSuccess(RequestOp.newBuilder().setRequestPut(put(key)));
                call(writer, TXN, txn.build());
            }
            return true;
        });
    }

    /** Of the key with that number and all behind it. */
    static RangeRequest.Builder rangeFrom(int number) {
        return RangeRequest.newBuilder().setKey(key(number)).setRangeEnd(ByteString.copyFromUtf8("/bench0"));
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
