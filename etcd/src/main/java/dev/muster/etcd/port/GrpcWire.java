package dev.muster.etcd.port;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.rpc.Wire;
import dev.muster.grpc.Call;
import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A call that came as gRPC. */
final class GrpcWire implements Wire {
    private final Call call;
    private final int maxBytes;

    GrpcWire(HttpServerRequest request, Intake intake, int maxBytes) {
        call = new Call(request, intake, Rpc::statusOf);
        this.maxBytes = maxBytes;
    }

    @Override
    public void read(Consumer<ByteString> onMessage, Runnable onLastMessage, Runnable onOver) {
        call.onOver(onOver);
        call.read(
                message -> {
                    if (message.size() > maxBytes)
                        throw Status.RESOURCE_EXHAUSTED.because(
                                "grpc: received message larger than max (" + message.size() + " vs. " + maxBytes + ")");
                    onMessage.accept(message);
                },
                onLastMessage);
    }

    @Override
    public ByteString frame(Message response) {
        int size = response.getSerializedSize();
        byte[] frame = header(size, size);
        try {
            response.writeTo(CodedOutputStream.newInstance(frame, Call.FRAME_HEADER_BYTES, size));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return UnsafeByteOperations.unsafeWrap(frame);
    }

    /** Messages merge by concatenation, so each part is encoded only when its turn has come. */
    @Override
    public Iterator<ByteString> frame(List<Supplier<Message>> parts, int bytes) {
        if (parts.size() == 1) return Wire.pieces(frame(parts.get(0).get()));
        return IntStream.range(0, parts.size())
                .mapToObj(at -> {
                    ByteString part = parts.get(at).get().toByteString();
                    return at == 0
                            ? UnsafeByteOperations.unsafeWrap(header(bytes, 0)).concat(part)
                            : part;
                })
                .iterator();
    }

    @Override
    public ByteString frame(ByteString response) {
        return UnsafeByteOperations.unsafeWrap(header(response.size(), 0)).concat(response);
    }

    @Override
    public boolean mergesFrames() {
        return true;
    }

    @Override
    public Future<Void> send(Buffer frames) {
        return call.send(frames);
    }

    @Override
    public Future<Void> reply(Buffer frame) {
        return call.reply(frame);
    }

    @Override
    public void end() {
        call.end();
    }

    @Override
    public void fail(StatusException failure) {
        call.fail(failure);
    }

    private static byte[] header(int size, int room) {
        return ByteBuffer.allocate(Call.FRAME_HEADER_BYTES + room)
                .putInt(1, size)
                .array();
    }
}
