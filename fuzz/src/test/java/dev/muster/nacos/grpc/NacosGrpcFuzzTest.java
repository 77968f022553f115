package dev.muster.nacos.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.muster.fuzz.Exchange;
import dev.muster.fuzz.NacosNode;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.grpc.Intake;
import io.vertx.core.http.HttpConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One client's gRPC calls, from their frames to the stores. A part is a type, a space and JSON; or else bytes as they arrive.
 * A leading {@code >} sends it on the push stream.
 */
class NacosGrpcFuzzTest extends Target {
    private static final String SERVICE = "\"namespace\":\"public\",\"groupName\":\"g\",\"serviceName\":\"s\"";
    private static final String CONFIG = "\"dataId\":\"a.yaml\",\"group\":\"g\",\"tenant\":\"\"";
    private static final String INSTANCE = """
            {"ip":"127.0.0.1","port":80,"weight":1.5,"healthy":true,"enabled":true,"clusterName":"c","instanceId":"i",\
            "metadata":{"k":"v","preserved.heart.beat.interval":"5000"}}""";
    private static final String REGISTER =
            "InstanceRequest {" + SERVICE + ",\"type\":\"registerInstance\",\"instance\":" + INSTANCE + "}";
    private static final String PUBLISH = "ConfigPublishRequest {" + CONFIG
            + ",\"content\":\"a: 1\",\"casMd5\":\"\",\"additionMap\":{\"type\":\"yaml\",\"config_tags\":\"t\",\"encryptedDataKey\":\"k\"}}";
    private static final List<String> REQUESTS = List.of(
            "ServerCheckRequest {}",
            "HealthCheckRequest {}",
            REGISTER,
            "BatchInstanceRequest {" + SERVICE + ",\"type\":\"batchRegisterInstance\",\"instances\":[" + INSTANCE
                    + "]}",
            "Persistent" + REGISTER.replace(":\"s\"", ":\"p\""),
            "ServiceQueryRequest {" + SERVICE + ",\"cluster\":\"c,d\",\"healthyOnly\":true}",
            "SubscribeServiceRequest {" + SERVICE + ",\"clusters\":\"c\",\"subscribe\":true}",
            "ServiceListRequest {" + SERVICE + ",\"pageNo\":1,\"pageSize\":10}",
            "NamingFuzzyWatchRequest {\"groupKeyPattern\":\"public>>*g>>s*\",\"watchType\":\"WATCH\",\"receivedGroupKeys\":[\"public@@g@@t\"]}",
            REGISTER.replace("register", "deregister"),
            PUBLISH,
            PUBLISH.replace("config_tags\":\"t", "betaIps\":\"127.0.0.1,::1"),
            PUBLISH.replace("config_tags", "tag"),
            "ConfigQueryRequest {" + CONFIG + ",\"tag\":\"t\"}",
            "ConfigBatchListenRequest {\"listen\":true,\"configListenContexts\":[{" + CONFIG + ",\"md5\":\"0\"}]}",
            "ConfigFuzzyWatchRequest {\"groupKeyPattern\":\"public>>g>>*a*\",\"watchType\":\"WATCH\",\"initializing\":true,\"receivedGroupKeys\":[\"b+g+public\"]}",
            "ConfigRemoveRequest {" + CONFIG + "}",
            "LockOperationRequest {\"lockOperationEnum\":\"ACQUIRE\",\"lockInstance\":{\"key\":\"k\",\"expiredTime\":1000,\"lockType\":\"NACOS_LOCK\"}}");
    private static final String SETUP =
            ">ConnectionSetupRequest {\"clientVersion\":\"v3\",\"labels\":{\"AppName\":\"a\",\"Vipserver-Tag\":\"t\"},\"abilityTable\":{}}";

    private static NacosNode node;
    private static GrpcEndpoint endpoint;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        node = new NacosNode(folder);
        endpoint = new GrpcEndpoint(node.loop.context, node.backend, new Intake(1 << 20));
    }

    @AfterAll
    static void stop() throws IOException {
        node.close();
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                        REQUESTS.stream().map(request -> Parts.of(SETUP, request)),
                        REQUESTS.stream().map(request -> Parts.of(SETUP, REGISTER, PUBLISH, request)),
                        node.backend.access().requestTypes().keySet().stream()
                                .sorted()
                                .map(type -> Parts.of(SETUP, type + " {}")),
                        Stream.of(
                                Parts.of(SETUP, REQUESTS.get(6), ">Answer {\"resultCode\":200,\"requestId\":\"1\"}"),
                                Parts.of(SETUP, "InstanceRequest {\"instance\":" + "[".repeat(3000)),
                                Parts.join(List.of(Parts.of(SETUP), wire(PUBLISH)))))
                .flatMap(seeds -> seeds);
    }

    @Test
    void theSeedsSucceed() throws IOException {
        assertThat(serve(Parts.of(
                        Stream.concat(Stream.of(SETUP), REQUESTS.stream()).toArray(String[]::new))))
                .hasSameSizeAs(REQUESTS)
                .allSatisfy(answer -> assertThat(answer).contains("\"resultCode\":200"));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> serve(input));
    }

    private static List<String> serve(byte[] input) throws IOException {
        HttpConnection connection = new EmbeddedConnection(node.loop.context);
        Exchange stream = Exchange.grpc(connection, "/BiRequestStream/requestBiStream");
        List<String> answers = new ArrayList<>();
        try {
            node.loop.run(() -> stream.open(endpoint::handle));
            for (byte[] bytes : Parts.split(input)) {
                String part = Parts.text(bytes);
                if (part.startsWith(">")) {
                    node.loop.run(() -> stream.send(wire(part.substring(1))));
                } else {
                    Exchange call = Exchange.grpc(connection, "/Request/request");
                    node.loop.run(
                            () -> call.open(endpoint::handle).send(wire(part)).end());
                    answers.add(call.answer());
                }
            }
        } finally {
            node.loop.run(() -> {
                stream.close();
                connection.close();
            });
            node.reset();
        }
        return answers;
    }

    private static byte[] wire(String part) {
        int space = part.indexOf(' ');
        if (space <= 0 || !Character.isLetter(part.charAt(0))) return Parts.bytes(part);
        return new Message(part.substring(0, space), ByteString.copyFrom(Parts.bytes(part.substring(space + 1))))
                .frame()
                .getBytes();
    }
}
