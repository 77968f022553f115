package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.PATIENCE;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.grpc.auto.BiRequestStreamGrpc;
import com.alibaba.nacos.api.grpc.auto.Metadata;
import com.alibaba.nacos.api.grpc.auto.Payload;
import com.alibaba.nacos.api.grpc.auto.RequestGrpc;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.StreamObserver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * One TCP connection that speaks Nacos's gRPC protocol. It answers liveness probes and does nothing else by itself: no
 * retry, no health check, no acknowledgement. Fields are given as name, value, name, value.
 */
public final class GrpcClient implements AutoCloseable {
    public record Message(String type, JsonNode body) {
        static Message of(Payload payload) {
            return new Message(
                    payload.getMetadata().getType(),
                    Json.parse(payload.getBody().getValue().toStringUtf8()));
        }

        public JsonNode succeeded(String expectedType) {
            assertThat(type).as(this::toString).isEqualTo(expectedType);
            assertThat(body.path("resultCode").asInt()).as(this::toString).isEqualTo(200);
            return body;
        }

        JsonNode failed(String expectedType) {
            assertThat(type).as(this::toString).isEqualTo(expectedType);
            assertThat(body.path("resultCode").asInt(200)).as(this::toString).isNotEqualTo(200);
            return body;
        }

        void isError(int errorCode) {
            assertThat(failed("ErrorResponse").path("errorCode").asInt())
                    .as(this::toString)
                    .isEqualTo(errorCode);
        }

        List<Integer> ports() {
            return NacosApi.portsOf(body.at("/serviceInfo/hosts"));
        }
    }

    private final ManagedChannel channel;
    private final BlockingQueue<Message> pushes = new LinkedBlockingQueue<>();
    private StreamObserver<Payload> stream;
    private volatile String token = "";
    private String id = "";

    /** Connects without a handshake. */
    GrpcClient(int port) {
        channel = NettyChannelBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .usePlaintext()
                .disableRetry()
                .build();
    }

    public static GrpcClient connect(int port) throws InterruptedException {
        var client = new GrpcClient(port);
        client.id = client.call("ServerCheckRequest")
                .succeeded("ServerCheckResponse")
                .path("connectionId")
                .asText();
        client.setUp("abilityTable", Map.of("fuzzyWatch", true));
        assertThat(client.nextPush().type()).isEqualTo("SetupAckRequest");
        return client;
    }

    /** Sends this token with every call from now on. */
    GrpcClient as(String accessToken) {
        token = accessToken;
        return this;
    }

    /** Known only to a client made by {@link #connect}. */
    String id() {
        return id;
    }

    synchronized void setUp(Object... fields) {
        stream = BiRequestStreamGrpc.newStub(channel).requestBiStream(new Receiver());
        Object[] setup = NacosApi.join(
                fields,
                "clientVersion",
                "Nacos-Java-Client:v3.0.3",
                "labels",
                Map.of("source", "sdk", "module", "naming"));
        send("ConnectionSetupRequest", Json.write(Json.object(setup)));
    }

    public Message call(String type, Object... fields) {
        return callWithBody(type, Json.write(Json.object(fields)));
    }

    Message callWithBody(String type, String body) {
        Payload.Builder request = payload(type, body).toBuilder();
        if (!token.isEmpty()) {
            request.getMetadataBuilder().putHeaders("accessToken", token);
        }
        return Message.of(RequestGrpc.newBlockingStub(channel)
                .withDeadlineAfter(PATIENCE.toMillis(), MILLISECONDS)
                .request(request.build()));
    }

    Message callOnService(String type, String service, Object... fields) {
        return call(type, NacosApi.join(fields, "namespace", "public", "groupName", GROUP, "serviceName", service));
    }

    Message callOnConfig(String type, String dataId, Object... fields) {
        return call(type, NacosApi.join(fields, "dataId", dataId, "group", GROUP));
    }

    Message tryRegister(String service, int port, Object... fields) {
        Object instance = Json.object(NacosApi.join(fields, "ip", "127.0.0.1", "port", port));
        return callOnService("InstanceRequest", service, "type", "registerInstance", "instance", instance);
    }

    void register(String service, int port, Object... fields) {
        tryRegister(service, port, fields).succeeded("InstanceResponse");
    }

    void subscribe(String service) {
        callOnService("SubscribeServiceRequest", service, "subscribe", true, "clusters", "")
                .succeeded("SubscribeServiceResponse");
    }

    /** Returns the configs that differ already. */
    JsonNode listen(String dataId, String md5, Object... fields) {
        Object context = Json.object(NacosApi.join(fields, "dataId", dataId, "group", GROUP, "md5", md5));
        return call("ConfigBatchListenRequest", "listen", true, "configListenContexts", List.of(context))
                .succeeded("ConfigChangeBatchListenResponse")
                .path("changedConfigs");
    }

    /** Writes on the stream. */
    synchronized void send(String type, String body) {
        stream.onNext(payload(type, body));
    }

    Message nextPush() throws InterruptedException {
        Message push = pushes.poll(PATIENCE.toMillis(), MILLISECONDS);
        assertThat(push).as("a push").isNotNull();
        return push;
    }

    /** Acknowledges pushes until one lists just these ports. */
    void awaitPushOf(Integer... ports) throws InterruptedException {
        Message push;
        do {
            push = nextPush();
            acknowledge(push);
        } while (!push.ports().stream().sorted().toList().equals(List.of(ports)));
    }

    List<Message> takePushes() {
        List<Message> taken = new ArrayList<>();
        pushes.drainTo(taken);
        return taken;
    }

    void assertNoPush() {
        assertThat(pushes).isEmpty();
    }

    /** Also drops repeats that came while a loaded machine kept the test from answering. */
    void acknowledge(Message push) {
        pushes.removeIf(push::equals);
        send(
                push.type().replace("Request", "Response"),
                Json.write(
                        Json.object("resultCode", 200, "requestId", push.body().path("requestId"))));
    }

    Channel channel() {
        return channel;
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    static Payload payload(String type, String body) {
        return Payload.newBuilder()
                .setMetadata(Metadata.newBuilder().setType(type).setClientIp("127.0.0.1"))
                .setBody(Any.newBuilder().setValue(ByteString.copyFromUtf8(body)))
                .build();
    }

    /** Queues the stream's end like a push, so that whoever waits for one fails with the cause. */
    private final class Receiver implements StreamObserver<Payload> {
        @Override
        public void onNext(Payload payload) {
            Message push = Message.of(payload);
            if (push.type().equals("ClientDetectionRequest")) {
                acknowledge(push);
            } else {
                pushes.add(push);
            }
        }

        @Override
        public void onError(Throwable cause) {
            pushes.add(new Message("stream failed: " + cause, Json.parse("{}")));
        }

        @Override
        public void onCompleted() {
            pushes.add(new Message("stream ended", Json.parse("{}")));
        }
    }
}
