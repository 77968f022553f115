package dev.muster.nacos.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Intake;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.net.URLEncoder;
import java.util.function.Consumer;

/** One gRPC call on an HTTP/2 stream: messages in, messages out, and a status at the end. */
public final class Call {
    private static final int PERMISSION_DENIED = 7;
    private static final int RESOURCE_EXHAUSTED = 8;
    static final int UNIMPLEMENTED = 12;
    static final int INTERNAL = 13;

    private static final CharSequence GRPC = HttpHeaders.createOptimized("application/grpc");
    private static final CharSequence STATUS = HttpHeaders.createOptimized("grpc-status");
    private static final CharSequence OK = HttpHeaders.createOptimized("0");

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final Deframer deframer;
    private Runnable onOver = () -> {};
    private boolean over;

    Call(HttpServerRequest request, Intake intake) {
        this.deframer = new Deframer(intake);
        this.request = request;
        this.response = request.response().putHeader(HttpHeaders.CONTENT_TYPE, GRPC);
    }

    /** Ends a call unread, with a status whose text clients log. */
    public static void refuse(HttpServerRequest request, Intake intake, Refusal refusal) {
        new Call(request, intake).fail(refusal);
    }

    /**
     * Starts reading. Bytes that are not a well-formed message end the call with an error status.
     *
     * @param onHalfClose the client has sent its last message
     */
    void read(Consumer<Message.Received> onMessage, Runnable onHalfClose) {
        request.handler(chunk -> {
            if (over) return;
            try {
                deframer.feed(chunk, payload -> {
                    if (!over) onMessage.accept(decode(payload));
                });
            } catch (RuntimeException e) {
                fail(Refusal.of(e));
            }
        });
        request.endHandler(end -> {
            if (deframer.discard()) fail(INTERNAL, "the stream ended in the middle of a gRPC message");
            else if (!over) onHalfClose.run();
        });
        request.exceptionHandler(reset -> finish());
        response.closeHandler(closed -> finish());
    }

    /** Runs once, when the call has ended for any reason. */
    void onOver(Runnable task) {
        onOver = task;
    }

    /** Whether messages already wait for the client to read. */
    boolean isBacklogged() {
        return over || response.writeQueueFull();
    }

    void send(Message message) {
        if (!over) response.write(message.frame());
    }

    void reply(Message message) {
        if (finish()) response.putTrailer(STATUS, OK).end(message.frame());
    }

    void end() {
        if (finish()) response.putTrailer(STATUS, OK).end();
    }

    void fail(int status, String reason) {
        if (!finish()) return;
        MultiMap ending = response.headWritten() ? response.trailers() : response.headers();
        ending.add(STATUS, Integer.toString(status));
        ending.add("grpc-message", URLEncoder.encode(reason, UTF_8).replace('+', ' '));
        response.end();
    }

    private void fail(Refusal refusal) {
        int status = switch (refusal.fault()) {
            case TOO_LARGE, UNAVAILABLE -> RESOURCE_EXHAUSTED;
            case DENIED -> PERMISSION_DENIED;
            case UNSUPPORTED -> UNIMPLEMENTED;
            default -> INTERNAL;
        };
        fail(status, refusal.reason());
    }

    private boolean finish() {
        if (over) return false;
        over = true;
        deframer.discard();
        onOver.run();
        return true;
    }

    private static Message.Received decode(ByteString payload) {
        try {
            return Message.decode(payload);
        } catch (InvalidProtocolBufferException e) {
            throw Fault.INVALID.because("a gRPC message is not a Nacos Payload: " + e.getMessage());
        }
    }
}
