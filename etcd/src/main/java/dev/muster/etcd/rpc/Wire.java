package dev.muster.etcd.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.grpc.StatusException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.function.Consumer;

/** How the messages of one call travel. For the call's event loop, unless a method says otherwise. */
public interface Wire {
    /** Hands over each request as protobuf. {@code onOver} runs once, when the call has ended for any reason. */
    void read(Consumer<ByteString> onMessage, Runnable onLastMessage, Runnable onOver);

    /** Any thread. */
    ByteString frame(Message response);

    /** For a response that is already protobuf. */
    ByteString frame(ByteString response);

    /** Whether several frames may share a write. */
    boolean mergesFrames();

    /** Completes when the bytes have left the process, or never will. */
    Future<Void> send(Buffer frames);

    /** As {@link #send}, and ends the call well. */
    Future<Void> reply(Buffer frame);

    void end();

    void fail(StatusException failure);
}
