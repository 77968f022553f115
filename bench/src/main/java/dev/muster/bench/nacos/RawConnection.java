package dev.muster.bench.nacos;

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
import io.vertx.core.parsetools.RecordParser;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A Nacos gRPC connection without the SDK's threads, caches and retries, so that one process can hold thousands. No
 * method blocks. A call gives the reply's JSON, and fails unless the server reports success.
 */
final class RawConnection {
    private static final int PREFIX_BYTES = 5;
    private static final String REQUEST_ID = "\"requestId\":\"";

    private final HttpClientConnection http;
    private volatile Consumer<String> subscriber = list -> {};
    private boolean awaitingPrefix = true;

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
                        var parser = RecordParser.newFixed(PREFIX_BYTES, pushes);
                        parser.exceptionHandler(accepted::tryFail);
                        parser.handler(bytes -> onBytes(bytes, parser, stream, accepted));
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

    /** The listener gets the JSON of each push, on the event loop. */
    Future<String> subscribe(String service, Consumer<String> listener) {
        subscriber = listener;
        return call(
                "SubscribeServiceRequest",
                naming(service).put("subscribe", true).put("clusters", ""));
    }

    Future<String> publish(String dataId, String content) {
        return call("ConfigPublishRequest", config(dataId).put("content", content));
    }

    /** Gives the content. */
    Future<String> read(String dataId) {
        return call("ConfigQueryRequest", config(dataId)).map(reply -> new JsonObject(reply).getString("content"));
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
                            : json(parse(reply.getBytes(PREFIX_BYTES, reply.length())));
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

    private void onBytes(Buffer bytes, RecordParser parser, HttpClientRequest stream, Promise<RawConnection> accepted) {
        parser.fixedSizeMode(awaitingPrefix ? bytes.getInt(1) : PREFIX_BYTES);
        awaitingPrefix = !awaitingPrefix;
        if (!awaitingPrefix) {
            return;
        }
        Payload push = parse(bytes.getBytes());
        String type = push.getMetadata().getType();
        if (type.equals("SetupAckRequest")) {
            accepted.tryComplete(this);
            return;
        }
        String json = json(push);
        int id = json.indexOf(REQUEST_ID) + REQUEST_ID.length();
        JsonObject ack = JsonObject.of("resultCode", 200, "requestId", json.substring(id, json.indexOf('"', id)));
        stream.write(frame(type.replace("Request", "Response"), ack));
        if (type.equals("NotifySubscriberRequest")) {
            subscriber.accept(json);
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

    private static String json(Payload payload) {
        return payload.getBody().getValue().toStringUtf8();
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

    private static Payload parse(byte[] bytes) {
        try {
            return Payload.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
