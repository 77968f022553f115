package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static dev.muster.acceptance.wire.ConfigHistoryIT.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests of this test come from 127.0.0.1. */
class GrayIT extends WireTest {
    private static final String CONFIG = "/v3/admin/cs/config";
    private static final Duration A_WHILE = Duration.ofSeconds(1);

    @Test
    void aBetaGoesToItsAddressesUntilItIsStopped() {
        api.publish("beta", "formal", "type", "yaml");
        api.publish("beta", "not for us", "betaIps", "127.0.0.11");
        assertThat(api.read("beta")).isEqualTo("formal");

        http.with("betaIps", " 127.0.0.2 , 127.0.0.1,::1,")
                .post(CONFIG, key("beta", "content", "for us"))
                .data();
        api.publish("beta", "newer formal", "type", "yaml");

        Reply read = api.tryRead("beta").ok();
        assertThat(List.of(read.text(), read.header("isBeta"), read.header("Config-Type")))
                .containsExactly("for us", "true", "yaml");
        assertThat(http.get("/v3/client/cs/config", key("beta"))
                        .data()
                        .path("beta")
                        .asBoolean())
                .isTrue();
        assertThat(http.get(CONFIG, key("beta")).data().path("content").asText())
                .isEqualTo("newer formal");
        assertThat(Json.parse(http.get(CONFIG + "/beta", key("beta"))
                                .data()
                                .path("grayRule")
                                .asText())
                        .path("expr")
                        .asText())
                .isEqualTo("127.0.0.2,127.0.0.1,0:0:0:0:0:0:0:1");
        assertThat(api.tryRead("beta", "beta", true)
                        .ok()
                        .json()
                        .at("/data/content")
                        .asText())
                .isEqualTo("for us");

        http.delete("/v1/cs/configs", "dataId", "beta", "group", GROUP, "beta", true)
                .ok();

        assertThat(api.read("beta")).isEqualTo("newer formal");
        http.get(CONFIG + "/beta", key("beta")).hasCode(404, 20004);
        assertThat(api.tryRead("beta", "beta", true).ok().json().path("data").isNull())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"blue", "tag_blue"})
    void aTagThatIsAskedForMustExistWhileOneThatIsCarriedNeedNot(String removedAs) {
        String dataId = "tagged-" + removedAs;
        Object[] config = {"dataId", dataId, "group", GROUP};
        api.publish(dataId, "formal");
        api.publish(dataId, "blue", "tag", "blue");

        assertThat(api.read(dataId, "tag", "blue")).isEqualTo("blue");
        assertThat(http.with("Vipserver-Tag", "blue")
                        .get("/v1/cs/configs", config)
                        .text())
                .isEqualTo("blue");
        assertThat(http.with("Vipserver-Tag", "green")
                        .get("/v1/cs/configs", config)
                        .text())
                .isEqualTo("formal");
        api.tryRead(dataId, "tag", "green").hasStatus(404);

        http.delete("/v1/cs/configs", join(config, "tag", removedAs)).ok();
        api.tryRead(dataId, "tag", "blue").hasStatus(404);
        assertThat(api.read(dataId)).isEqualTo("formal");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            betaIps  | ,
            betaIps  | 127.0.0.1;127.0.0.2
            tag      | two words
            grayName | beta
            beta     | true
            """)
    void aPublishThatIsMeantForSomeIsNeverGivenToAll(String parameter, String value) {
        api.publish("misaimed", "formal");

        assertThat(api.tryPublish("misaimed", "gray", parameter, value).status())
                .isIn(400, 501);
        assertThat(api.read("misaimed")).isEqualTo("formal");
    }

    @Test
    void promotionMakesTheReviewedVariantFormalAndEndsIt() throws Exception {
        api.publish("promoted", "old", "type", "yaml", "desc", "words");
        api.publish("promoted", "new", "betaIps", "127.0.0.2");
        api.publish("promoted", "blue", "tag", "blue");
        assertThat(variants("promoted")).containsExactly("beta", "tag_blue");
        String promote = CONFIG + "/gray/promote";

        http.post(promote, key("promoted", "grayName", "beta", "grayMd5", Md5.of("earlier")))
                .hasCode(500, 20005);
        http.post(promote, key("promoted", "grayName", "beta", "casMd5", Md5.of("earlier")))
                .hasCode(500, 20005);
        assertThat(variants("promoted")).hasSize(2);
        http.post(promote, key("promoted", "grayName", "beta", "casMd5", Md5.of("old")))
                .data();

        JsonNode formal = http.get(CONFIG, key("promoted")).data();
        assertThat(Stream.of("content", "type", "desc")
                        .map(name -> formal.path(name).asText()))
                .containsExactly("new", "yaml", "words");
        assertThat(variants("promoted")).containsExactly("tag_blue");
        http.post(promote, key("promoted", "grayName", "beta")).hasCode(404, 20004);
        http.delete(CONFIG + "/gray", key("promoted")).hasCode(400, 10000);
        http.delete(CONFIG + "/gray", key("promoted", "grayName", "tag_blue")).data();
        assertThat(variants("promoted")).isEmpty();
    }

    @Test
    void aLongPollEndsOnlyWhenItsOwnVersionChanges() throws Exception {
        api.publish("gray-polled", "formal");
        CompletableFuture<Reply> plain = poll(http, "formal");
        CompletableFuture<Reply> blue = poll(http.with("Vipserver-Tag", "blue"), "formal");

        api.publish("gray-polled", "blue", "tag", "blue");
        assertThat(blue.join().text()).contains("gray-polled");
        CompletableFuture<Reply> blueAgain = poll(http.with("Vipserver-Tag", "blue"), "blue");
        throughout(A_WHILE, () -> assertThat(List.of(plain, blueAgain)).noneMatch(CompletableFuture::isDone));

        api.publish("gray-polled", "newer");
        assertThat(plain.join().text()).contains("gray-polled");
        throughout(A_WHILE, () -> assertThat(blueAgain).isNotDone());
        api.remove("gray-polled");
        assertThat(blueAgain.join().text()).contains("gray-polled");
        api.tryRead("gray-polled", "tag", "blue").hasStatus(404);
    }

    @Test
    void aConnectionIsPushedOnlyWhatConcernsItAndShowsWhatItHolds() throws Exception {
        String dataId = "gray-pushed";
        api.publish(dataId, "formal");
        try (var client = GrpcClient.connect(node.grpcPort())) {
            assertThat(client.listen(dataId, Md5.of("formal"))).isEmpty();
            String ip = listeners(dataId).at("/listeners/0/ip").asText();
            api.publish(dataId, "for others", "betaIps", "127.0.0.99");
            throughout(A_WHILE, client::assertNoPush);

            client.callOnConfig("ConfigPublishRequest", dataId, "content", "beta", "additionMap", Map.of("betaIps", ip))
                    .succeeded("ConfigPublishResponse");
            client.acknowledge(client.nextPush());

            JsonNode behind = listeners(dataId).at("/listeners/0");
            assertThat(Stream.of("md5", "servedMd5", "grayName")
                            .map(name -> behind.path(name).asText()))
                    .containsExactly(Md5.of("formal"), Md5.of("beta"), "beta");
            JsonNode read = client.callOnConfig("ConfigQueryRequest", dataId).succeeded("ConfigQueryResponse");
            assertThat(read.path("content").asText()).isEqualTo("beta");
            assertThat(client.listen(dataId, Md5.of("beta"))).isEmpty();
            assertThat(listeners(dataId).path("listenersStatus").path(ip).asText())
                    .isEqualTo(Md5.of("beta"));
        }
        eventually(() -> assertThat(listeners(dataId).path("listeners")).isEmpty());
    }

    private JsonNode listeners(String dataId) {
        return http.get(CONFIG + "/listener", key(dataId)).data();
    }

    private static CompletableFuture<Reply> poll(Http client, String held) throws Exception {
        return client.with("Long-Pulling-Timeout", 120_000)
                .send(
                        "POST",
                        "/v1/cs/configs/listener",
                        "Listening-Configs",
                        "gray-polled\2" + GROUP + "\2" + Md5.of(held) + "\1");
    }

    private List<String> variants(String dataId) {
        return Json.column(http.get(CONFIG + "/gray/list", key(dataId)).data(), "grayName");
    }
}
