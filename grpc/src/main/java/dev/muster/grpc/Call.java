package dev.muster.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.net.URLEncoder;
import java.util.function.Consumer;
import java.util.function.Function;

/** One gRPC call on an HTTP/2 stream: messages in, frames out, and a status at the end. For its event loop only. */
public final class Call {
    /** A flag of zero, and the length of the message in four bytes. */
    public static final int FRAME_HEADER_BYTES = 5;

    private static final CharSequence GRPC = HttpHeaders.createOptimized("application/grpc");
    private static final CharSequence STATUS = HttpHeaders.createOptimized("grpc-status");
    private static final CharSequence OK = HttpHeaders.createOptimized("0");

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final Deframer deframer;
    private final Function<RuntimeException, StatusException> statusOf;
    private Runnable onOver = () -> {};
    private Future<Void> lastSent = Future.succeededFuture();
    private boolean over;

    /** {@code statusOf} says what the client is told when a reader of its messages throws something else. */
    public Call(HttpServerRequest request, Intake intake, Function<RuntimeException, StatusException> statusOf) {
        this.deframer = new Deframer(intake);
        this.request = request;
        this.response = request.response().putHeader(HttpHeaders.CONTENT_TYPE, GRPC);
        this.statusOf = statusOf;
    }

    /**
     * Starts reading. Bytes that are not a well-formed frame end the call with an error status.
     *
     * @param onHalfClose the client has sent its last message
     */
    public void read(Consumer<ByteString> onMessage, Runnable onHalfClose) {
        request.handler(chunk -> {
            if (over) return;
            try {
                deframer.feed(chunk, payload -> {
                    if (!over) onMessage.accept(payload);
                });
            } catch (RuntimeException e) {
                fail(e instanceof StatusException status ? status : statusOf.apply(e));
            }
        });
        request.endHandler(end -> {
            if (deframer.discard()) fail(Status.INTERNAL.because("the stream ended in the middle of a gRPC message"));
            else if (!over) onHalfClose.run();
        });
        request.exceptionHandler(reset -> finish());
        response.closeHandler(closed -> finish());
    }

    /** Runs once, when the call has ended for any reason. */
    public void onOver(Runnable task) {
        onOver = task;
    }

    /** Whether something that was sent has yet to leave. Vert.x calls its queue full only at 16 messages, of any size. */
    public boolean isBacklogged() {
        return over || !lastSent.isComplete();
    }

    /** Takes whole frames. Completes when they have left the process, or never will. */
    public Future<Void> send(Buffer frames) {
        if (over) return Future.succeededFuture();
        lastSent = response.write(frames);
        return lastSent;
    }

    /** As {@link #send}, and ends the call well. */
    public Future<Void> reply(Buffer frame) {
        return finish() ? response.putTrailer(STATUS, OK).end(frame) : Future.succeededFuture();
    }

    public void end() {
        if (finish()) response.putTrailer(STATUS, OK).end();
    }

    public void fail(StatusException failure) {
        if (!finish()) return;
        MultiMap ending = response.headWritten() ? response.trailers() : response.headers();
        ending.add(STATUS, Integer.toString(failure.status().code()));
        ending.add("grpc-message", URLEncoder.encode(failure.reason(), UTF_8).replace('+', ' '));
        response.end();
    }

    private boolean finish() {
        if (over) return false;
        over = true;
        deframer.discard();
        onOver.run();
        return true;
    }
}
