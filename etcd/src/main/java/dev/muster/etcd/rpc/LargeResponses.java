package dev.muster.etcd.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.grpc.Buffers;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The responses of one call that a worker makes. Each holds room until it has left. For the call's event loop. */
record LargeResponses(Rpc rpc, Loop loop, Wire wire, HttpConnection connection) {
    /** How long a client may take over a response that holds room. */
    private static final long READING_MS = 120_000;

    /** {@code ending} sends the last piece. */
    void reply(Supplier<List<Supplier<Message>>> response, Function<ByteString, Future<Void>> ending) {
        rpc.compute(
                false,
                () -> {
                    List<Supplier<Message>> parts = response.get();
                    long bytes = parts.stream()
                            .mapToLong(part -> part.get().getSerializedSize())
                            .sum();
                    return loop.workers().hold(bytes, () -> wire.frame(parts, (int) bytes));
                },
                held -> sendPieces(held.made(), ending, timed(held)));
    }

    private void sendPieces(Iterator<ByteString> pieces, Function<ByteString, Future<Void>> ending, Runnable done) {
        if (rpc.isOver()) {
            done.run();
            return;
        }
        ByteString piece = pieces.next();
        if (pieces.hasNext())
            wire.send(Buffers.of(piece)).onComplete(sent -> loop.later(() -> sendPieces(pieces, ending, done)));
        else ending.apply(piece).onComplete(sent -> done.run());
    }

    /** For one or more responses of a stream that are already protobuf. */
    void send(Supplier<List<ByteString>> responses, Outflow outflow) {
        outflow.openGap();
        rpc.when(
                loop.workers().submitForStream(() -> {
                    List<ByteString> all = responses.get();
                    return loop.workers()
                            .hold(
                                    all.stream().mapToLong(ByteString::size).sum(),
                                    () -> all.stream().map(this::flatFrame).toList());
                }),
                held -> {
                    Runnable done = timed(held);
                    outflow.fillGap(held.made()).onComplete(sent -> done.run());
                });
    }

    /** The loop would otherwise wrap each event's bytes by itself. */
    private ByteString flatFrame(ByteString response) {
        return UnsafeByteOperations.unsafeWrap(wire.frame(response).toByteArray());
    }

    /** Returns what to run when the response has left, or never will. */
    private Runnable timed(Workers.Held<?> held) {
        long timer = loop.vertx().setTimer(READING_MS, late -> connection.close());
        return () -> {
            loop.vertx().cancelTimer(timer);
            loop.workers().release(held);
        };
    }
}
