package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.wire.GrpcClient.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GrpcConfigIT extends WireTest {
    @Test
    void aQueryCarriesContentMd5AndTypeOrSaysNotFound() throws Exception {
        String content = "\uFEFF 名字\0😀\r\n\n";
        try (var client = GrpcClient.connect(node.grpcPort())) {
            JsonNode missing =
                    client.callOnConfig("ConfigQueryRequest", "queried").failed("ConfigQueryResponse");
            assertThat(missing.path("errorCode").asInt()).isEqualTo(300);

            client.callOnConfig(
                            "ConfigPublishRequest",
                            "queried",
                            "content",
                            content,
                            "additionMap",
                            Map.of("type", "yaml"))
                    .succeeded("ConfigPublishResponse");

            JsonNode found =
                    client.callOnConfig("ConfigQueryRequest", "queried").succeeded("ConfigQueryResponse");
            assertThat(found.path("content").asText()).isEqualTo(content);
            assertThat(found.path("md5").asText()).isEqualTo(Md5.of(content));
            assertThat(found.path("contentType").asText()).isEqualTo("yaml");
        }
    }

    @Test
    void aReadAfterAPublishIsNeverStaleOverEitherProtocol() throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort())) {
            for (int i = 0; i < 50; i++) {
                client.callOnConfig("ConfigPublishRequest", "fresh", "content", "grpc " + i)
                        .succeeded("ConfigPublishResponse");
                assertThat(api.read("fresh")).isEqualTo("grpc " + i);

                api.publish("fresh", "http " + i);
                assertThat(client.callOnConfig("ConfigQueryRequest", "fresh")
                                .body()
                                .path("content")
                                .asText())
                        .isEqualTo("http " + i);
            }
        }
    }

    @Test
    void listeningReportsAnOldMd5AtOnceAndAnIdenticalPublishNotAtAll() throws Exception {
        api.publish("compared", "text");
        try (var client = GrpcClient.connect(node.grpcPort())) {
            assertThat(Json.column(client.listen("compared", Md5.of("older")), "dataId"))
                    .containsExactly("compared");
            assertThat(client.listen("compared", Md5.of("text"))).isEmpty();

            api.publish("compared", "text");

            throughout(Duration.ofSeconds(2), client::assertNoPush);
        }
    }

    @Test
    void eachSpellingOfTheDefaultNamespaceIsToldOnceInItsOwnSpelling() throws Exception {
        try (var absent = GrpcClient.connect(node.grpcPort());
                var empty = GrpcClient.connect(node.grpcPort());
                var named = GrpcClient.connect(node.grpcPort())) {
            absent.listen("spelled", "");
            empty.listen("spelled", "", "tenant", "");
            named.listen("spelled", "", "tenant", "public");

            api.publish("spelled", "text");

            // The SDK makes one key of an absent and an empty tenant.
            assertThat(acknowledgeChange(absent, "spelled").path("tenant").asText(""))
                    .isEmpty();
            assertThat(acknowledgeChange(empty, "spelled").path("tenant").asText(""))
                    .isEmpty();
            assertThat(acknowledgeChange(named, "spelled").path("tenant").asText())
                    .isEqualTo("public");
            throughout(
                    Duration.ofSeconds(8), () -> List.of(absent, empty, named).forEach(GrpcClient::assertNoPush));
        }
    }

    @Test
    void aNoticeIsRepeatedUntilItIsAcknowledged() throws Exception {
        try (var client = GrpcClient.connect(node.grpcPort())) {
            client.listen("repeated", "");
            api.publish("repeated", "text");
            assertThat(client.nextPush().type()).isEqualTo("ConfigChangeNotifyRequest");

            acknowledgeChange(client, "repeated");

            throughout(Duration.ofSeconds(10), client::assertNoPush);
        }
    }

    private static JsonNode acknowledgeChange(GrpcClient client, String dataId) throws InterruptedException {
        Message push = client.nextPush();
        client.acknowledge(push);
        assertThat(push.type()).isEqualTo("ConfigChangeNotifyRequest");
        assertThat(push.body().path("dataId").asText()).isEqualTo(dataId);
        assertThat(push.body().path("group").asText()).isEqualTo(GROUP);
        return push.body();
    }
}
