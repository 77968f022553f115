package dev.muster.etcd.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.grpc.StatusException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** How the messages of one call travel. For the call's event loop, unless a method says otherwise. */
public interface Wire {
    /** What an event loop writes of a large response before it sees to its other sockets. */
    int PIECE_BYTES = 256 * 1024;

    /** Hands over each request as protobuf. {@code onOver} runs once, when the call has ended for any reason. */
    void read(Consumer<ByteString> onMessage, Runnable onLastMessage, Runnable onOver);

    /** Any thread. */
    ByteString frame(Message response);

    /**
     * Any thread. One frame for the messages that merge into a response of that size, in pieces that an event loop can take one at
     * a time.
     */
    Iterator<ByteString> frame(List<Supplier<Message>> parts, int bytes);

    /** Any thread. For a response that is already protobuf. */
    ByteString frame(ByteString response);

    /** Whether several frames may share a write. */
    boolean mergesFrames();

    /** Completes when the bytes have left the process, or never will. */
    Future<Void> send(Buffer frames);

    /** As {@link #send}, and ends the call well. */
    Future<Void> reply(Buffer frame);

    void end();

    void fail(StatusException failure);

    static Iterator<ByteString> pieces(ByteString frame) {
        return IntStream.rangeClosed(0, (frame.size() - 1) / PIECE_BYTES)
                .map(piece -> piece * PIECE_BYTES)
                .mapToObj(from -> frame.substring(from, from + Math.min(PIECE_BYTES, frame.size() - from)))
                .iterator();
    }
}
