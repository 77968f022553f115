package dev.muster.nacos.grpc;

import com.google.protobuf.ByteString;
import dev.muster.grpc.Call;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.Results;
import dev.muster.nacos.wire.Traffic;
import dev.muster.nacos.wire.Wakeup;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Answers one unary request, in the reply type that belongs to it. */
final class Reply {
    private static final ByteString LIST_START = Json.start(Results::succeeded, "serviceInfo");

    private final Call call;
    private final Message.Received request;
    private final Context context;
    private final String type;
    private final Json.Writer blanks;
    private final Traffic.Operation traffic;
    private final long startedNanos = System.nanoTime();
    private int status = 200;
    private @Nullable IntConsumer observer;

    Reply(
            Call call,
            Message.Received request,
            Context context,
            String type,
            Json.Writer blanks,
            Traffic.Operation traffic) {
        this.traffic = traffic;
        this.blanks = blanks;
        this.call = call;
        this.request = request;
        this.context = context;
        this.type = type;
    }

    /** Clients answer this type by trying again and then reconnecting, so it is not for ordinary refusals. */
    static Message error(int errorCode, String reason) {
        return new Message("ErrorResponse", Json.object(out -> Results.failed(out, errorCode, reason)));
    }

    String requestHeader(String name) {
        return request.header(name);
    }

    /** Hears the answer's code, 200 for success, even if the client has gone. */
    void whenAnswered(IntConsumer observer) {
        this.observer = observer;
    }

    void ok() {
        ok(out -> {});
    }

    void ok(Json.Writer members) {
        send(Json.object(out -> {
            Results.succeeded(out);
            members.write(out);
        }));
    }

    /** With one member, {@code serviceInfo}, which is JSON already. */
    void okWithList(ByteString serviceInfo) {
        send(LIST_START.concat(serviceInfo).concat(Json.END_OBJECT));
    }

    /** With a body that is whole already. */
    void send(ByteString json) {
        if (observer != null) observer.accept(status);
        traffic.finished(startedNanos, status);
        call.reply(new Message(type, json).frame());
    }

    void okAfter(CompletableFuture<?> write, Json.Writer members) {
        after(write, written -> ok(members));
    }

    /** The answer runs on the connection's loop, and may throw to refuse. */
    <T> void after(CompletableFuture<T> future, Consumer<? super T> answer) {
        Wakeup.whenDone(context, future, answer, this::refuse);
    }

    void refuse(Throwable failure) {
        Refusal refusal = Refusal.of(failure);
        refuse(refusal.fault().status(), refusal.reason());
    }

    void refuse(int errorCode, String reason) {
        status = errorCode;
        send(Json.object(out -> {
            Results.failed(out, errorCode, reason);
            blanks.write(out);
        }));
    }
}
