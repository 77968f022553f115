package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.PATIENCE;
import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.alibaba.nacos.api.grpc.auto.RequestGrpc;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.wire.GrpcClient.Message;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After every test here, the connection must still hold its instance and receive pushes. */
class GrpcBadInputIT extends WireTest {
    private final String service = "bad-input-" + UUID.randomUUID();
    private GrpcClient client;

    @BeforeEach
    void register() throws InterruptedException {
        client = GrpcClient.connect(node.grpcPort());
        client.register(service, 8001);
    }

    @AfterEach
    void theConnectionLives() throws InterruptedException {
        try (var sameClient = client) {
            sameClient.subscribe(service);
            api.register(service, 8002);
            sameClient.awaitPushOf(8001, 8002);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"NoSuchRequest", "", "java.lang.Runtime"})
    void anUnknownType(String type) {
        client.call(type).isError(302);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"serviceName\":", "not json", "", "[]"})
    void aBodyThatCannotBeParsed(String body) {
        client.callWithBody("InstanceRequest", body).isError(502);
    }

    @Test
    void aBodyNestedWithoutEnd() {
        client.callWithBody("InstanceRequest", "{\"unknown\":" + "[".repeat(100_000))
                .isError(502);
    }

    @Test
    void nonsenseOnTheStream() {
        client.send("NoSuchResponse", "{}");
        client.send("NotifySubscriberResponse", "not json");
        client.send("NotifySubscriberResponse", "{\"requestId\": \"never sent\", \"resultCode\": 200}");

        client.call("HealthCheckRequest").succeeded("HealthCheckResponse");
    }

    @Test
    void aMessageThatIsNotProtobuf() {
        var method = RequestGrpc.getRequestMethod();
        var unencoded = method.toBuilder(new Unencoded(), method.getResponseMarshaller())
                .build();
        var options = CallOptions.DEFAULT.withDeadlineAfter(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        var bytes = new ByteArrayInputStream(new byte[] {0x12, 0x7f, 1, 2, 3});

        assertThatExceptionOfType(StatusRuntimeException.class)
                .isThrownBy(() -> ClientCalls.blockingUnaryCall(client.channel(), unencoded, options, bytes))
                .extracting(e -> e.getStatus().getCode())
                .isIn(Status.Code.INTERNAL, Status.Code.INVALID_ARGUMENT);
    }

    @Test
    void aConfigOverTheLimit() {
        Message reply = client.callOnConfig("ConfigPublishRequest", service, "content", "x".repeat(11 << 20));

        assertThat(reply.failed("ConfigPublishResponse").path("message").asText())
                .contains("limit");
        api.tryRead(service).hasStatus(404);
    }

    @Test
    void aMessageOverTheLimit() {
        String content = "x".repeat(33 << 20);

        assertThatExceptionOfType(StatusRuntimeException.class)
                .isThrownBy(() -> client.callOnConfig("ConfigPublishRequest", service, "content", content))
                .extracting(e -> e.getStatus().getCode())
                .isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        api.tryRead(service).hasStatus(404);
    }

    /** In the request's own reply type, because the SDK takes an ErrorResponse for a broken connection. */
    @Test
    void tenMegabytesOfMetadata() {
        Message reply = client.tryRegister(service, 8003, "metadata", Map.of("key", "x".repeat(10_000_000)));

        assertThat(reply.failed("InstanceResponse").path("message").asText())
                .containsIgnoringCase("metadata")
                .hasSizeLessThan(1000);
    }

    @ParameterizedTest
    @CsvSource({"port, eighty", "port, 65536", "port, -1", "weight, -1", "weight, 20000", "ip, ''", "clusterName, a b"})
    void anInvalidInstance(String field, String value) {
        Message reply = client.tryRegister(service, 8003, field, value);

        assertThat(reply.failed("InstanceResponse").path("message").asText())
                .containsIgnoringCase(field.replace("Name", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "InstanceRequest, InstanceResponse",
        "BatchInstanceRequest, BatchInstanceResponse",
        "PersistentInstanceRequest, InstanceResponse",
        "ServiceQueryRequest, QueryServiceResponse",
        "SubscribeServiceRequest, SubscribeServiceResponse",
        "ConfigQueryRequest, ConfigQueryResponse",
        "ConfigPublishRequest, ConfigPublishResponse",
        "ConfigRemoveRequest, ConfigRemoveResponse"
    })
    void aRequestWithNoFields(String type, String replyType) {
        assertThat(client.call(type).failed(replyType).path("message").asText())
                .isNotBlank()
                .doesNotContain("NullPointerException", "Cannot invoke");
    }

    @Test
    void unknownFieldsAndNullsAreTolerated() {
        client.callWithBody("InstanceRequest", """
                        {"requestId": null, "headers": null, "future": {"nested": [1, null]}, "module": "naming",
                         "namespace": "public", "groupName": "DEFAULT_GROUP", "serviceName": "tolerant",
                         "type": "registerInstance",
                         "instance": {"ip": "127.0.0.1", "port": 8003, "instanceId": null, "clusterName": null,
                                      "serviceName": null, "metadata": null, "future": true}}""").succeeded("InstanceResponse");
        client.callWithBody("ConfigPublishRequest", """
                        {"dataId": "tolerant", "group": "DEFAULT_GROUP", "tenant": null, "content": "text",
                         "casMd5": null, "additionMap": {"type": null, "tag": null, "betaIps": null}, "future": []}""").succeeded("ConfigPublishResponse");

        eventually(() -> {
            assertThat(Json.column(api.hosts("tolerant"), "clusterName")).containsExactly("DEFAULT");
            assertThat(api.read("tolerant")).isEqualTo("text");
        });
    }

    private static final class Unencoded implements MethodDescriptor.Marshaller<InputStream> {
        @Override
        public InputStream stream(InputStream value) {
            return value;
        }

        @Override
        public InputStream parse(InputStream stream) {
            return stream;
        }
    }
}
