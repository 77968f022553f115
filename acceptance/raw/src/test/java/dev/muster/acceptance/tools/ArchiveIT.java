package dev.muster.acceptance.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.SharedNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedNode.class)
class ArchiveIT {
    private static final String V1 = "/v1/cs/configs";
    private static final String V3 = "/v3/admin/cs/config";
    private static final String CONTENT = "\uFEFF名字: 😀\r\n\r\n";

    private Node node;
    private Http http;
    private NacosApi api;

    @BeforeEach
    void connect(Node shared) {
        node = shared;
        http = shared.http();
        api = shared.api();
    }

    @Test
    void anExportOfEitherFormatComesBackThroughEitherVersion() throws IOException {
        api.publish("a.yml", CONTENT, "tenant", "zip-from", "type", "json", "appName", "shop", "desc", "两\n行");
        api.publish("cipher-b", "x", "tenant", "zip-from", "encryptedDataKey", "KEY", "config_tags", "t1,t2");

        Reply current = http.get(V3 + "/export", "namespaceId", "zip-from").ok();
        assertThat(current.header("Content-Disposition"))
                .matches("attachment;filename=nacos_config_export_\\d{14}.zip");
        assertThat(Zips.read(http.get(V1, "exportV2", true, "tenant", "zip-from", "ids", "")
                        .bytes()))
                .isEqualTo(Zips.read(current.bytes()));
        Reply imported = Zips.upload(http, V1 + "?import=true&namespace=" + namespace("zip-new"), current.bytes());
        assertThat(imported.hasCode(200, 200).json().path("data").toString())
                .isEqualTo("{\"succCount\":2,\"skipCount\":0}");
        assertThat(Zips.read(http.get(V3 + "/export", "namespaceId", "zip-new").bytes()))
                .isEqualTo(Zips.read(current.bytes()));
        assertThat(api.tryRead("cipher-b", "tenant", "zip-new").header("Encrypted-Data-Key"))
                .isEqualTo("KEY");

        byte[] old = http.get(V1, "export", true, "tenant", "zip-from", "dataId", "*.yml")
                .bytes();
        assertThat(Zips.read(old))
                .isEqualTo(Map.of("DEFAULT_GROUP/a.yml", CONTENT, ".meta.yml", "DEFAULT_GROUP.a~yml.app=shop\r\n"));
        importInto(namespace("zip-old"), "ABORT", old).data();
        JsonNode detail = detail("zip-old", "a.yml");
        assertThat(List.of("content", "type", "appName"))
                .map(field -> detail.path(field).asText())
                .containsExactly(CONTENT, "yaml", "shop");
    }

    @Test
    void abortWritesNothingAndTheOtherPoliciesWriteTheRest() throws IOException {
        api.publish("b", "old", "tenant", "zip-clash");
        byte[] zip = Zips.of("DEFAULT_GROUP/a", "new", "DEFAULT_GROUP/b", "new", "DEFAULT_GROUP/c", "new");

        JsonNode aborted = importInto("zip-clash", "", zip).data();
        assertThat(aborted.path("succCount").asInt()).isZero();
        assertThat(Json.column(aborted.path("failData"), "dataId")).containsExactly("b");
        api.tryRead("a", "tenant", "zip-clash").hasStatus(404);

        JsonNode skipped = importInto("zip-clash", "skip", zip).data();
        assertThat(skipped.path("succCount").asInt()).isEqualTo(2);
        assertThat(Json.column(skipped.path("skipData"), "dataId")).containsExactly("b");
        assertThat(api.read("b", "tenant", "zip-clash")).isEqualTo("old");

        assertThat(importInto("zip-clash", "OVERWRITE", zip)
                        .data()
                        .path("succCount")
                        .asInt())
                .isEqualTo(3);
        assertThat(api.read("b", "tenant", "zip-clash")).isEqualTo("new");
    }

    @Test
    void theAuditTrailSaysWhatAnImportWrote() throws IOException {
        byte[] zip = Zips.of("DEFAULT_GROUP/a", "x");
        importInto(namespace("zip-audited"), "ABORT", zip).data();
        importInto("zip-audited", "ABORT", zip).data();
        importInto("zip-audited", "ABORT", new byte[] {1}).ok();

        assertThat(Json.elements(http.get("/v3/admin/core/audit", "text", "zip-audited")
                        .data()
                        .path("pageItems")))
                .filteredOn(entry -> entry.path("operation").asText().endsWith("/import"))
                .map(entry -> entry.path("outcome").asText() + " "
                        + entry.path("detail").asText().replaceFirst(" namespaceId.*", ""))
                .containsExactly(
                        "failed written=0", "failed written=0 skipped=0 failed=1", "ok written=1 skipped=0 failed=0");
    }

    @Test
    void whatIsNoConfigOrCannotBeStoredIsNamed() throws IOException {
        byte[] zip = Zips.of(
                "top/DEFAULT_GROUP/good", "x",
                "top/DEFAULT_GROUP/gbk", "名字".getBytes("GBK"),
                "top/DEFAULT_GROUP/empty", "",
                "top/DEFAULT_GROUP/.DS_Store", "x");

        JsonNode aborted = importInto(namespace("zip-mixed"), "ABORT", zip).data();
        assertThat(Json.column(aborted.path("failData"), "dataId")).containsExactly("gbk", "empty");
        assertThat(aborted.path("failData").path(0).path("reason").asText()).contains("not UTF-8");
        assertThat(Json.column(aborted.path("unrecognizedData"), "itemName"))
                .containsExactly("top/DEFAULT_GROUP/.DS_Store");
        api.tryRead("good", "tenant", "zip-mixed").hasStatus(404);

        assertThat(importInto("zip-mixed", "SKIP", zip).data().path("succCount").asInt())
                .isEqualTo(1);
        api.tryRead("gbk", "tenant", "zip-mixed").hasStatus(404);
    }

    @Test
    void refusalsHaveNacosCodesAndLeaveTheWayFreeForTheNextRequest() throws IOException {
        byte[] zip = Zips.of("G/a", "x");
        importInto("zip-nowhere", "ABORT", zip).hasCode(200, 22001);
        Zips.upload(http, V1 + "?import=true&namespace=zip-nowhere", zip).hasCode(200, 100001);
        importInto("public", "ABORT", Zips.of(".metadata.yml", "- 1")).hasCode(200, 100002);
        importInto("public", "ABORT", "no zip".getBytes(UTF_8)).hasCode(200, 100004);
        importInto("public", "ABORT", Zips.of("README", "x")).hasCode(200, 100005);
        http.post(V3 + "/import").hasCode(200, 100005);
        cloneInto(http, "public", "[]").hasCode(200, 100006);
        cloneInto(http, "public", "[{\"configId\":999999999}]").hasCode(404, 20004);
        importInto("public", "MERGE", zip).hasCode(400, 20002);
        http.delete(V3 + "/batch", "ids", "1,x").hasCode(400, 20002);
        http.delete(V3 + "/batch").hasCode(400, 10000);
    }

    @Test
    void configsAreClonedUnderNewNamesAndDeletedById() {
        api.publish("a", CONTENT, "tenant", "clone-from", "type", "yaml", "desc", "kept");
        api.publish("b", "stays", "tenant", "clone-from");
        String id = id("clone-from", "a");

        cloneInto(http, namespace("clone-to"), "[{\"configId\":\"" + id + "\",\"targetDataId\":\"copy\"}]")
                .data();
        http.postBody(
                        V1 + "?clone=true&tenant=clone-to",
                        "application/json",
                        ("[{\"cfgId\":" + id + "}]").getBytes(UTF_8))
                .hasCode(200, 200);

        assertThat(api.read("a", "tenant", "clone-to")).isEqualTo(CONTENT);
        assertThat(detail("clone-to", "copy").path("desc").asText()).isEqualTo("kept");
        http.get(V3 + "/export", "ids", id + "," + id("clone-to", "a")).hasCode(400, 20002);

        http.delete(V3 + "/batch", "ids", id + ", " + id("clone-to", "a") + ",999999999")
                .data();
        http.delete(V1, "delType", "ids", "ids", id("clone-to", "copy")).hasCode(200, 200);

        api.tryRead("a", "tenant", "clone-from").hasStatus(404);
        api.tryRead("a", "tenant", "clone-to").hasStatus(404);
        api.tryRead("copy", "tenant", "clone-to").hasStatus(404);
        assertThat(api.read("b", "tenant", "clone-from")).isEqualTo("stays");
    }

    @Test
    void rightsAreCheckedForEachConfig() throws IOException {
        api.publish("mine", "x", "tenant", "zip-rights");
        api.publish("secret", "x", "tenant", "zip-rights");
        node.addUser("zipper", "zipper-password", "zip-rights:*:config/mine*", "rw");
        Http user = node.as("zipper", "zipper-password");
        String secret = id("zip-rights", "secret");

        assertThat(Zips.read(
                        user.get(V3 + "/export", "namespaceId", "zip-rights").bytes()))
                .containsOnlyKeys("DEFAULT_GROUP/mine", ".metadata.yml");
        user.get(V3 + "/export").hasStatus(403);
        assertThat(user.get(V3 + "/export", "ids", secret).hasStatus(403).text())
                .doesNotContain("secret");
        cloneInto(user, "zip-rights", "[{\"configId\":" + secret + ",\"targetDataId\":\"mine2\"}]")
                .hasStatus(403);
        Zips.upload(user, V3 + "/import?namespaceId=zip-rights", Zips.of("G/mine3", "x", "G/other", "x"))
                .hasStatus(403);
        user.delete(V3 + "/batch", "ids", id("zip-rights", "mine") + "," + secret)
                .hasStatus(403);

        assertThat(Zips.read(
                        http.get(V3 + "/export", "namespaceId", "zip-rights").bytes()))
                .containsOnlyKeys("DEFAULT_GROUP/mine", "DEFAULT_GROUP/secret", ".metadata.yml");
    }

    private String namespace(String id) {
        http.post("/v3/admin/core/namespace", "namespaceId", id, "namespaceName", id)
                .data();
        return id;
    }

    private Reply importInto(String namespace, String policy, byte[] zip) throws IOException {
        return Zips.upload(http, V3 + "/import?namespaceId=" + namespace + "&policy=" + policy, zip);
    }

    private static Reply cloneInto(Http who, String namespace, String json) {
        return who.postBody(V3 + "/clone?namespaceId=" + namespace, "application/json", json.getBytes(UTF_8));
    }

    private JsonNode detail(String namespace, String dataId) {
        return http.get(V3, "namespaceId", namespace, "groupName", NacosApi.GROUP, "dataId", dataId)
                .data();
    }

    private String id(String namespace, String dataId) {
        return detail(namespace, dataId).path("id").asText();
    }
}
