package dev.muster.server.etcdimport;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.muster.cluster.tls.Authorities;
import dev.muster.cluster.tls.Credentials;
import dev.muster.etcd.api.AuthenticateRequest;
import dev.muster.etcd.api.AuthenticateResponse;
import dev.muster.grpc.Deframer;
import dev.muster.grpc.Intake;
import dev.muster.grpc.StatusException;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Blocking gRPC calls to one endpoint. Every call must be safe to repeat. One thread. */
final class EtcdClient {
    private static final int MAX_REPLY_BYTES = 64 << 20;
    private static final int ANSWER_SECONDS = 120;
    private static final int ATTEMPTS = 6;
    private static final int CONNECT_MS = 5000;

    private final Vertx vertx;
    private final HttpClient http;
    private final Endpoint endpoint;
    private volatile String token = "";

    /** The reply would not fit in memory. */
    static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1;
    }

    private record Reply(String status, String reason, ByteString message) {
        /** A leader change, or a token that has expired. */
        boolean passes() {
            return status.equals("14") || status.equals("16") || reason.contains("request timed out");
        }
    }

    EtcdClient(Vertx vertx, Endpoint endpoint) throws IOException {
        this.vertx = vertx;
        this.endpoint = endpoint;
        var options = new HttpClientOptions()
                .setDefaultHost(endpoint.host())
                .setDefaultPort(endpoint.port())
                .setProtocolVersion(HttpVersion.HTTP_2)
                .setHttp2ClearTextUpgrade(false)
                .setSsl(endpoint.secure())
                .setUseAlpn(endpoint.secure())
                .setConnectTimeout(CONNECT_MS)
                .setHttp2ConnectionWindowSize(MAX_REPLY_BYTES);
        options.getInitialSettings().setInitialWindowSize(MAX_REPLY_BYTES);
        Path authorities = endpoint.files().authorities();
        if (authorities != null) options.setTrustOptions(TrustOptions.wrap(Authorities.read(authorities)));
        Credentials shown = endpoint.files().shown();
        if (shown != null) options.setKeyCertOptions(KeyCertOptions.wrap(shown.keyManagers()));
        http = vertx.createHttpClient(options);
    }

    <R> R call(String method, MessageLite request, Parser<R> parser) throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            Endpoint.User user = endpoint.user();
            Reply reply = user != null && token.isEmpty() ? logIn(user) : null;
            if (reply == null) reply = exchange(method, request);
            if (reply.status.equals("0")) return parser.parseFrom(reply.message);
            if (!reply.passes() || attempt == ATTEMPTS)
                throw new IOException(endpoint + " answered: " + explain(reply));
            token = "";
            Thread.sleep(200L * attempt);
        }
    }

    private static String explain(Reply reply) {
        if (reply.reason.endsWith("user name is empty")) return reply.reason + " (it wants a login; see --help)";
        if (reply.reason.endsWith("has been compacted"))
            return reply.reason + " (it compacted while its keys were read; pause its compaction)";
        return reply.reason;
    }

    /** Returns the refusal, if there is one. */
    private @Nullable Reply logIn(Endpoint.User user) throws IOException, InterruptedException {
        Reply reply = exchange(
                "/etcdserverpb.Auth/Authenticate",
                AuthenticateRequest.newBuilder()
                        .setName(user.name())
                        .setPassword(user.password())
                        .build());
        if (reply.status.equals("0"))
            token = AuthenticateResponse.parseFrom(reply.message).getToken();
        return !token.isEmpty() || reply.reason.endsWith("authentication is not enabled") ? null : reply;
    }

    private Reply exchange(String method, MessageLite message) throws IOException, InterruptedException {
        byte[] bytes = message.toByteArray();
        Buffer body =
                Buffer.buffer().appendByte((byte) 0).appendInt(bytes.length).appendBytes(bytes);
        Promise<Reply> reply = Promise.promise();
        // On the event loop, so that the response's handlers are in place before its first bytes.
        vertx.runOnContext(start -> http.request(HttpMethod.POST, method)
                .compose(request -> {
                    request.putHeader("content-type", "application/grpc").putHeader("te", "trailers");
                    if (!token.isEmpty()) request.putHeader("token", token);
                    return request.send(body).compose(EtcdClient::read);
                })
                .onComplete(reply));
        try {
            return reply.future().toCompletionStage().toCompletableFuture().get(ANSWER_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new IOException(endpoint + " did not answer in " + ANSWER_SECONDS + " s", e);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof Intake.TooLargeException) throw new TooLargeException();
            throw new IOException(
                    "cannot talk to " + endpoint + ": " + cause.getMessage()
                            + (cause.getCause() == null
                                    ? ""
                                    : " (" + cause.getCause().getMessage() + ")")
                            + "; check its port, scheme and certificates",
                    e);
        }
    }

    private static Future<Reply> read(HttpClientResponse response) {
        Promise<Reply> reply = Promise.promise();
        List<ByteString> messages = new ArrayList<>();
        var deframer = new Deframer(new Intake(MAX_REPLY_BYTES, MAX_REPLY_BYTES));
        response.handler(chunk -> {
            try {
                if (!reply.future().isComplete()) deframer.feed(chunk, messages::add);
            } catch (StatusException e) {
                reply.tryFail(e);
                var unused = response.request().reset();
            }
        });
        response.end().onFailure(reply::tryFail).onSuccess(end -> {
            var fields = response.trailers().contains("grpc-status") ? response.trailers() : response.headers();
            String reason = Objects.requireNonNullElse(fields.get("grpc-message"), "HTTP " + response.statusCode());
            reply.tryComplete(new Reply(
                    Objects.requireNonNullElse(fields.get("grpc-status"), ""),
                    QueryStringDecoder.decodeComponent(reason.replace("+", "%2B")),
                    messages.isEmpty() ? ByteString.EMPTY : messages.get(0)));
        });
        return reply.future();
    }
}
