package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.PushStream.PREFIX_BYTES;

import com.alibaba.nacos.api.grpc.auto.Metadata;
import com.alibaba.nacos.api.grpc.auto.Payload;
import com.alibaba.nacos.api.naming.pojo.Instance;
import com.alibaba.nacos.shaded.com.google.protobuf.Any;
import com.alibaba.nacos.shaded.com.google.protobuf.ByteString;
import com.alibaba.nacos.shaded.com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.bench.servers.Node;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonObject;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A Nacos gRPC connection without the SDK's threads, caches and retries, so that one process can hold thousands. No
 * method blocks. A call gives the reply's JSON, and fails unless the server reports success.
 */
final class RawConnection {
    private final HttpClientConnection http;
    private volatile Consumer<PushStream.Push> subscriber = push -> {};

    RawConnection(HttpClientConnection http) {
        this.http = http;
    }

    Future<RawConnection> handshake() {
        Promise<RawConnection> accepted = Promise.promise();
        JsonObject setup = JsonObject.of(
                "clientVersion", "Nacos-Java-Client:v3.2.1",
                "labels", Map.of("source", "sdk", "module", "naming"),
                "abilityTable", Map.of("fuzzyWatch", false));
        return call("ServerCheckRequest", JsonObject.of())
                .compose(checked -> open("/BiRequestStream/requestBiStream"))
                .compose(stream -> {
                    stream.setChunked(true).write(frame("ConnectionSetupRequest", setup));
                    return stream.response().compose(pushes -> {
                        pushes.exceptionHandler(accepted::tryFail);
                        pushes.handler(new PushStream(push -> onPush(push, stream, accepted))::read);
                        return accepted.future();
                    });
                });
    }

    Future<String> register(String service, Instance instance) {
        return change("registerInstance", service, instance);
    }

    Future<String> deregister(String service, Instance instance) {
        return change("deregisterInstance", service, instance);
    }

    Future<String> registerAll(String service, List<Instance> instances) {
        return call(
                "BatchInstanceRequest",
                naming(service)
                        .put("type", "batchRegisterInstance")
                        .put(
                                "instances",
                                instances.stream().map(RawConnection::json).toList()));
    }

    Future<String> query(String service) {
        return call("ServiceQueryRequest", naming(service).put("cluster", ""));
    }

    /** The listener is called on the event loop. */
    Future<String> subscribe(String service, Consumer<PushStream.Push> listener) {
        subscriber = listener;
        return call(
                "SubscribeServiceRequest",
                naming(service).put("subscribe", true).put("clusters", ""));
    }

    /** For a config that does not exist yet. The listener is called on the event loop. */
    Future<String> listen(String dataId, Consumer<PushStream.Push> listener) {
        subscriber = listener;
        return call(
                "ConfigBatchListenRequest",
                JsonObject.of(
                        "listen",
                        true,
                        "configListenContexts",
                        List.of(config(dataId).put("md5", ""))));
    }

    Future<String> publish(String dataId, String content) {
        return call("ConfigPublishRequest", config(dataId).put("content", content));
    }

    /** Gives the content. */
    Future<String> read(String dataId) {
        return call("ConfigQueryRequest", config(dataId)).map(reply -> new JsonObject(reply).getString("content"));
    }

    void close() {
        http.close();
    }

    private Future<String> change(String type, String service, Instance instance) {
        return call(
                instance.isEphemeral() ? "InstanceRequest" : "PersistentInstanceRequest",
                naming(service).put("type", type).put("instance", json(instance)));
    }

    private Future<String> call(String type, JsonObject body) {
        return open("/Request/request")
                .compose(request -> request.send(frame(type, body)).compose(HttpClientResponse::body))
                .compose(reply -> {
                    String json = reply.length() < PREFIX_BYTES
                            ? "no reply"
                            : body(reply.getBytes(PREFIX_BYTES, reply.length()));
                    return json.contains("\"resultCode\":200")
                            ? Future.succeededFuture(json)
                            : Future.failedFuture(type + " got " + json);
                });
    }

    private Future<HttpClientRequest> open(String method) {
        return http.request(new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setURI(method)
                .putHeader("content-type", "application/grpc")
                .putHeader("te", "trailers"));
    }

    private void onPush(PushStream.Push push, HttpClientRequest stream, Promise<RawConnection> accepted) {
        if (push.type().equals("SetupAck")) {
            accepted.tryComplete(this);
            return;
        }
        stream.write(frame(push.type() + "Response", JsonObject.of("resultCode", 200, "requestId", push.requestId())));
        if (push.type().contains("Notify")) {
            subscriber.accept(push);
        }
    }

    private static JsonObject naming(String service) {
        return JsonObject.of("namespace", "public", "groupName", Fixtures.GROUP, "serviceName", service);
    }

    private static JsonObject config(String dataId) {
        return JsonObject.of("tenant", "public", "group", Fixtures.GROUP, "dataId", dataId);
    }

    private static JsonObject json(Instance instance) {
        return JsonObject.of(
                "ip", instance.getIp(),
                "port", instance.getPort(),
                "clusterName", instance.getClusterName(),
                "ephemeral", instance.isEphemeral(),
                "metadata", instance.getMetadata());
    }

    private static Buffer frame(String type, JsonObject body) {
        byte[] payload = Payload.newBuilder()
                .setMetadata(Metadata.newBuilder().setType(type).setClientIp(Node.HOST))
                .setBody(Any.newBuilder().setValue(ByteString.copyFromUtf8(body.encode())))
                .build()
                .toByteArray();
        return Buffer.buffer(PREFIX_BYTES + payload.length)
                .appendByte((byte) 0)
                .appendInt(payload.length)
                .appendBytes(payload);
    }

    private static String body(byte[] payload) {
        try {
            return Payload.parseFrom(payload).getBody().getValue().toStringUtf8();
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
