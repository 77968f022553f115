package dev.muster.etcd.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.rpc.Wire;
import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A call that came through the JSON gateway. Nothing of protobuf's JSON mapping is loaded before the first. */
final class JsonWire implements Wire {
    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().preservingProtoFieldNames().omittingInsignificantWhitespace();

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final Method<?> method;
    private final JsonSplitter splitter;
    private Runnable onOver = () -> {};
    private boolean taken;
    private boolean over;

    JsonWire(HttpServerRequest request, Method<?> method, Intake intake) {
        this.request = request;
        this.response = request.response().putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
        this.method = method;
        splitter = new JsonSplitter(intake);
    }

    /** An empty body stands for an empty request. */
    @Override
    public void read(Consumer<ByteString> onMessage, Runnable onLastMessage, Runnable whenOver) {
        onOver = whenOver;
        request.handler(chunk -> {
            try {
                if (!over)
                    splitter.feed(chunk.getBytes(), json -> {
                        taken = true;
                        if (!over) onMessage.accept(JsonRequests.parse(json, method.request()));
                    });
            } catch (RuntimeException e) {
                fail(Rpc.statusOf(e));
            }
            if (over) splitter.discard();
        });
        request.endHandler(end -> {
            if (splitter.discard())
                fail(Status.INVALID_ARGUMENT.because("the body ends in the middle of a JSON object"));
            if (!over && !taken) onMessage.accept(ByteString.EMPTY);
            if (!over) onLastMessage.run();
        });
        request.exceptionHandler(reset -> finish());
        response.closeHandler(closed -> finish());
    }

    @Override
    public ByteString frame(Message message) {
        ByteString.Output bytes = ByteString.newOutput();
        try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
            if (method.streams()) out.write("{\"result\":");
            PRINTER.appendTo(message, out);
            if (method.streams()) out.write("}\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteString();
    }

    @Override
    public Iterator<ByteString> frame(List<Supplier<Message>> parts, int bytes) {
        Message.Builder whole = parts.get(0).get().toBuilder();
        parts.stream().skip(1).forEach(part -> whole.mergeFrom(part.get()));
        return Wire.pieces(frame(whole.build()));
    }

    @Override
    public ByteString frame(ByteString encoded) {
        try {
            return frame(method.response().getParserForType().parseFrom(encoded));
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Some clients take each HTTP chunk for one message. */
    @Override
    public boolean mergesFrames() {
        return false;
    }

    @Override
    public Future<Void> send(Buffer frames) {
        if (over) return Future.succeededFuture();
        if (!response.headWritten()) response.setChunked(true);
        return response.write(frames);
    }

    @Override
    public Future<Void> reply(Buffer frame) {
        return finish() ? response.end(frame) : Future.succeededFuture();
    }

    @Override
    public void end() {
        if (finish()) response.end();
    }

    @Override
    public void fail(StatusException failure) {
        if (!finish()) return;
        if (!response.headWritten()) {
            refuse(response, httpStatus(failure.status()), failure);
            return;
        }
        int status = httpStatus(failure.status());
        JsonObject error = JsonObject.of(
                "grpc_code", failure.status().code(),
                "http_code", status,
                "message", failure.reason(),
                "http_status", HttpResponseStatus.valueOf(status).reasonPhrase());
        response.end(JsonObject.of("error", error).encode() + "\n");
    }

    static void refuse(HttpServerResponse response, int status, StatusException failure) {
        response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(JsonObject.of(
                                "error",
                                failure.reason(),
                                "message",
                                failure.reason(),
                                "code",
                                failure.status().code())
                        .toBuffer());
    }

    private static int httpStatus(Status status) {
        return switch (status) {
            case INVALID_ARGUMENT, OUT_OF_RANGE -> 400;
            case UNAUTHENTICATED -> 401;
            case PERMISSION_DENIED -> 403;
            case NOT_FOUND -> 404;
            case FAILED_PRECONDITION -> 412;
            case RESOURCE_EXHAUSTED -> 429;
            case UNKNOWN, INTERNAL -> 500;
            case UNIMPLEMENTED -> 501;
            case UNAVAILABLE -> 503;
        };
    }

    private boolean finish() {
        if (over) return false;
        over = true;
        splitter.discard();
        onOver.run();
        return true;
    }
}
