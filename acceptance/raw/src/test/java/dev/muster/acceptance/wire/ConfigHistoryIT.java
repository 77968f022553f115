package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigHistoryIT extends WireTest {
    private static final String HISTORY = "/v3/admin/cs/history";

    @Test
    void restoringTheFirstVersionRestoresItAndNeverDeletes() {
        api.publish("first", "one", "type", "yaml");
        api.publish("first", "two");
        List<String> ids = ids("first");

        http.post(HISTORY + "/restore", key("first", "nid", ids.get(1))).data();

        Reply read = api.tryRead("first").ok();
        assertThat(read.text()).isEqualTo("one");
        assertThat(read.header("Config-Type")).isEqualTo("yaml");
        assertThat(ids("first")).hasSize(3);
    }

    @Test
    void aDeletedConfigComesBackButNotOverSomebodyElsesEdit() throws Exception {
        api.publish("undone", "one");
        api.remove("undone");
        String deletion = ids("undone").get(0);

        http.post(HISTORY + "/restore", key("undone", "nid", deletion)).data();
        assertThat(api.read("undone")).isEqualTo("one");
        api.publish("undone", "edited");

        http.post(HISTORY + "/restore", key("undone", "nid", deletion, "casMd5", Md5.of("one")))
                .hasCode(500, 20005);
        assertThat(api.read("undone")).isEqualTo("edited");
    }

    @Test
    void anEntryIsFoundOnlyUnderItsOwnConfig() {
        api.publish("secret-past", "secret", "tenant", "elsewhere");
        String id = http.get(HISTORY + "/list", key("secret-past", "namespaceId", "elsewhere"))
                .data()
                .at("/pageItems/0/id")
                .asText();

        http.get(HISTORY, key("secret-past", "nid", id)).hasCode(404, 20004);
        http.post(HISTORY + "/restore", key("secret-past", "nid", id)).hasCode(404, 20004);
    }

    @Test
    void theChangesOfVariantsDoNotConfuseWhatCameBeforeAndAfter() {
        api.publish("mixed", "one");
        api.publish("mixed", "two");
        for (int i = 0; i < 55; i++) api.publish("mixed", "tagged " + i, "tag", "blue");
        api.publish("mixed", "three");
        api.publish("mixed", "tagged last", "tag", "blue");
        List<String> ids = ids("mixed");
        String id =
                http.get("/v3/admin/cs/config", key("mixed")).data().path("id").asText();

        assertThat(sides(ids.get(ids.size() - 1))).containsExactly("", "one");
        assertThat(sides(ids.get(ids.size() - 2))).containsExactly("one", "two");
        assertThat(sides(ids.get(1))).containsExactly("two", "three");
        assertThat(sides(ids.get(0))).containsExactly("tagged 54", "tagged last");
        assertThat(http.get(HISTORY + "/previous", key("mixed", "id", id))
                        .data()
                        .path("content")
                        .asText())
                .isEqualTo("two");

        http.post(HISTORY + "/restore", key("mixed", "nid", ids.get(0))).data();
        assertThat(api.read("mixed", "tag", "blue")).isEqualTo("tagged 54");
        assertThat(api.read("mixed")).isEqualTo("three");
    }

    private List<String> sides(String id) {
        JsonNode detail = http.get("/v2/cs/history/detail", "dataId", "mixed", "group", GROUP, "nid", id)
                .data();
        return List.of(
                detail.path("originalContent").asText(),
                detail.path("updatedContent").asText());
    }

    private List<String> ids(String dataId) {
        return Json.column(http.get(HISTORY + "/list", key(dataId)).data().path("pageItems"), "id");
    }

    static Object[] key(String dataId, Object... more) {
        return join(more, "dataId", dataId, "groupName", GROUP);
    }
}
