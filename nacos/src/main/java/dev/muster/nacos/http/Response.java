package dev.muster.nacos.http;

import com.google.protobuf.ByteString;
import dev.muster.grpc.Buffers;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.Traffic;
import dev.muster.nacos.wire.Wakeup;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the answer to one request in the shape of its API version. Does nothing if the client has gone. */
public final class Response {
    private static final int SLICE_BYTES = 64 * 1024;
    private static final CharSequence TEXT = HttpHeaders.createOptimized("text/plain;charset=UTF-8");
    private static final CharSequence JSON = HttpHeaders.createOptimized("application/json;charset=UTF-8");
    private static final CharSequence TYPE_OPTIONS = HttpHeaders.createOptimized("X-Content-Type-Options");
    private static final CharSequence NO_SNIFF = HttpHeaders.createOptimized("nosniff");
    private static final CharSequence NO_CACHE = HttpHeaders.createOptimized("no-cache,no-store");
    private static final ByteString TRUE = ByteString.copyFromUtf8("true");
    private static final ByteString QUOTED_OK = ByteString.copyFromUtf8("\"ok\"");

    interface Observer {
        /** The result is empty unless the route has said what it did. */
        void answered(int status, String result);
    }

    private final HttpServerResponse response;
    private final Context context;
    private final Api api;
    private final long startedNanos = System.nanoTime();
    private Traffic.@Nullable Operation traffic;
    private @Nullable Observer observer;

    Response(HttpServerResponse response, Context context, Api api) {
        this.response = response;
        this.context = context;
        this.api = api;
    }

    void countIn(Traffic.Operation operation) {
        traffic = operation;
    }

    /** Hears the answer's status once, even if the client has gone. */
    void whenAnswered(Observer observer) {
        this.observer = observer;
    }

    /** Tells the audit trail how a request ended, where Nacos answers 200 whatever happened. Call it before answering. */
    public void ended(int status, String result) {
        if (observer != null) observer.answered(status, result);
        observer = null;
    }

    public Response header(CharSequence name, CharSequence value) {
        if (isOpen()) response.putHeader(name, value);
        return this;
    }

    /** Runs if the connection closes before the answer is written. */
    public void onAbandoned(Runnable task) {
        response.closeHandler(closed -> task.run());
    }

    public <T> void after(CompletableFuture<T> future, Consumer<? super T> answer) {
        Wakeup.whenDone(context, future, answer, this::refuse);
    }

    /** How naming routes say that a write succeeded. */
    public void ok() {
        if (api == Api.V1) text("ok");
        else data(QUOTED_OK);
    }

    public void okAfter(CompletableFuture<?> write) {
        after(write, written -> ok());
    }

    /** How config routes say that a write succeeded. */
    public void trueAfter(CompletableFuture<?> write) {
        after(write, written -> data(TRUE));
    }

    /** Bare in v1, and in the envelope later. */
    public void data(ByteString json) {
        if (api == Api.V1) json(json);
        else enveloped(json);
    }

    /** In the envelope, whatever the version. */
    public void enveloped(ByteString json) {
        json(envelope(0, "success", json));
    }

    /** As {@link #data}, for an answer that takes too long to make on an event loop. */
    public void dataLater(Callable<ByteString> json) {
        context.executeBlocking(json, false).onComplete(this::data, this::refuse);
    }

    /** With no envelope, whatever the version. */
    public void json(ByteString json) {
        send(200, JSON, json);
    }

    public void text(String text) {
        text(ByteString.copyFromUtf8(text));
    }

    public void text(ByteString utf8) {
        send(200, TEXT, utf8);
    }

    /** A failure that the v3 client routes report with status 200. */
    public void softFailure(int code, String message) {
        json(envelope(code, message, ByteString.copyFromUtf8("null")));
    }

    public void refuse(Throwable failure) {
        Refusal refusal = Refusal.of(failure);
        Fault fault = refusal.fault();
        if (api != Api.V1) {
            send(
                    fault.status(),
                    JSON,
                    envelope(fault.code(), fault.title(), Json.value(out -> out.writeString(refusal.reason()))));
        } else {
            // Scripts know a lost compare-and-set by this body.
            send(
                    fault.status(),
                    TEXT,
                    ByteString.copyFromUtf8(fault == Fault.CONFLICT ? "false" : refusal.reason() + "\n"));
        }
    }

    public boolean isOpen() {
        return !response.headWritten() && !response.closed();
    }

    public void send(int status, CharSequence contentType, ByteString body) {
        ended(status, "");
        if (!isOpen()) return;
        if (traffic != null) traffic.finished(startedNanos, status);
        response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, contentType)
                .putHeader(TYPE_OPTIONS, NO_SNIFF)
                .putHeader(HttpHeaders.CACHE_CONTROL, NO_CACHE);
        if (body.size() > SLICE_BYTES) response.putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.size()));
        stream(body);
    }

    /** What is handed to the socket is copied, so a large body goes in slices and a slow reader holds only one. */
    private void stream(ByteString rest) {
        if (rest.size() <= SLICE_BYTES) response.end(Buffers.of(rest));
        else
            response.write(Buffers.of(rest.substring(0, SLICE_BYTES)))
                    .onSuccess(sent -> context.runOnContext(next -> stream(rest.substring(SLICE_BYTES))));
    }

    public static ByteString envelope(int code, String message, ByteString data) {
        Json.Writer members = out -> {
            out.writeNumberField("code", code);
            out.writeStringField("message", message);
        };
        return Json.object(members, "data", data);
    }
}
