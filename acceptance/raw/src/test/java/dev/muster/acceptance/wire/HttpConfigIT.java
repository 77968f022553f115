package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpConfigIT extends WireTest {
    @Test
    void v1PublishesReadsAndRemoves() {
        assertThat(api.tryRead("v1.json").hasStatus(404).text()).contains("config data not exist");

        api.publish("v1.json", "{}", "type", "json");

        Reply read = api.tryRead("v1.json").ok();
        assertThat(read.text()).isEqualTo("{}");
        assertThat(read.header("Config-Type")).isEqualTo("json");
        assertThat(read.header("Content-Type")).isEqualToIgnoringWhitespace("text/plain;charset=UTF-8");
        api.remove("v1.json");
        api.tryRead("v1.json").hasStatus(404);
        api.remove("v1.json");
    }

    @ParameterizedTest
    @CsvSource({"/v2/cs/config, group, /data", "/v3/admin/cs/config, groupName, /data/content"})
    void v2AndV3PublishReadAndRemove(String route, String group, String content) {
        String dataId = "routes-" + group;
        Object[] key = {"dataId", dataId, group, "billing", "namespaceId", "staging"};
        http.get(route, key).hasCode(404, 20004);

        assertThat(http.post(route, join(key, "content", "text")).data().asBoolean())
                .isTrue();

        assertThat(http.get(route, key).hasCode(200, 0).json().at(content).asText())
                .isEqualTo("text");
        assertThat(api.read(dataId, "group", "billing", "tenant", "staging")).isEqualTo("text");
        api.tryRead(dataId, "group", "billing").hasStatus(404);
        assertThat(http.delete(route, key).data().asBoolean()).isTrue();
        http.get(route, key).hasCode(404, 20004);
    }

    @Test
    void theV3ClientRouteReportsAMissingConfigInsideA200() throws Exception {
        Object[] key = {"dataId", "v3-client", "groupName", GROUP};
        http.get("/v3/client/cs/config", key).hasCode(200, 20004);

        api.publish("v3-client", "a: 1", "type", "yaml");

        JsonNode data = http.get("/v3/client/cs/config", key).data();
        assertThat(data.path("content").asText()).isEqualTo("a: 1");
        assertThat(data.path("md5").asText()).isEqualTo(Md5.of("a: 1"));
        assertThat(data.path("contentType").asText()).isEqualTo("yaml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=1\r\nb=2\r\n", "a\n\n\n", "\uFEFFa", "名字", "😀", "  a  ", "a\0b", "1+1 & 100%25; \"\\"})
    void contentComesBackByteForByte(String content) throws Exception {
        String dataId = "exact-" + Md5.of(content);

        api.publish(dataId, content);

        Reply read = api.tryRead(dataId).ok();
        assertThat(read.bytes()).isEqualTo(content.getBytes(UTF_8));
        assertThat(read.header("Content-MD5")).isEqualTo(Md5.of(content));
        assertThat(http.get("/v2/cs/config", "dataId", dataId, "group", GROUP)
                        .data()
                        .asText())
                .isEqualTo(content);
    }

    @Test
    void aMegabyteIsStoredAndTwentyAreRefusedForTheirSize() {
        String content = "x".repeat(1 << 20);
        api.publish("large", content);

        Reply refusal = api.tryPublish("large", content.repeat(20));

        assertThat(refusal.status()).as(refusal::toString).isIn(400, 413);
        assertThat(refusal.text()).containsPattern("(?i)large|limit|exceed|bytes");
        assertThat(api.read("large")).isEqualTo(content);
    }

    @Test
    void ofRacingCompareAndSetsExactlyOneWins() throws Exception {
        api.publish("raced", "start");
        Http expectingStart = http.with("casMd5", Md5.of("start"));

        List<CompletableFuture<Reply>> racers = IntStream.range(0, 10)
                .mapToObj(i ->
                        expectingStart.send("POST", "/v1/cs/configs", "dataId", "raced", "group", GROUP, "content", i))
                .toList();

        List<Reply> replies = racers.stream().map(CompletableFuture::join).toList();
        int winner = Integer.parseInt(api.read("raced"));
        for (int i = 0; i < replies.size(); i++) {
            assertThat(replies.get(i).hasStatus(i == winner ? 200 : 500).text()).isEqualTo(String.valueOf(i == winner));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "dataId, '', 10000, dataId",
        "group, '', 10000, group",
        "content, '', 10000, content",
        "dataId, ../up, 20002, dataId",
        "group, a b, 20002, group"
    })
    void aBadParameterIsRefusedByName(String name, String value, int code, String mention) {
        Object[] parameters = join(new Object[] {name, value}, "dataId", "refused", "group", GROUP, "content", "text");

        assertThat(http.post("/v1/cs/configs", parameters).hasStatus(400).text())
                .containsIgnoringCase(mention);
        assertThat(http.post("/v2/cs/config", parameters).hasCode(400, code).text())
                .containsIgnoringCase(mention);
        api.tryRead("refused").hasStatus(404);
    }

    @ParameterizedTest
    @CsvSource({
        "/v1/cs/history,            /v1/cs/history,       group,     ''",
        "/v2/cs/history/list,       /v2/cs/history,       group,     /data",
        "/v3/admin/cs/history/list, /v3/admin/cs/history, groupName, /data"
    })
    void historyIsNewestFirstAndHoldsTheContentFromBeforeEachChange(
            String list, String detail, String group, String data) {
        String dataId = "history" + list.replace('/', '-');
        api.publish(dataId, "one");
        api.publish(dataId, "two");
        api.remove(dataId);
        Object[] key = {"dataId", dataId, group, GROUP};

        JsonNode page = http.get(list, join(key, "search", "accurate", "pageNo", 1, "pageSize", 10))
                .ok()
                .json()
                .at(data);

        assertThat(page.path("totalCount").asInt()).isEqualTo(3);
        assertThat(Json.column(page.path("pageItems"), "opType"))
                .map(String::strip)
                .containsExactly("D", "U", "I");
        assertThat(Json.column(page.path("pageItems"), "id"))
                .map(id -> http.get(detail, join(key, "nid", id))
                        .ok()
                        .json()
                        .at(data + "/content")
                        .asText())
                .containsExactly("two", "one", "one");
    }
}
