package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Route;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What needs a browser but no cluster. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StandaloneIT implements ZnodeJourneys {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @AutoClose
    private Chromium browser;

    private Node node;
    private Http etcd;
    private int zooKeeperPort;

    @AutoClose
    private ZooKeeper client;

    @BeforeAll
    void start() throws IOException {
        int port = sandbox.freePort();
        etcd = new Http("http://127.0.0.1:" + port);
        zooKeeperPort = sandbox.freePort();
        node = sandbox.node()
                .set("muster.etcd.port", port)
                .set("muster.zookeeper.port", zooKeeperPort)
                .set("muster.zookeeper.min-session-timeout-ms", 100)
                .set("muster.zookeeper.max-session-timeout-ms", 600_000);
        node.launch();
        browser = new Chromium();
        node.awaitReady();
    }

    @AfterEach
    void noPageFailedOrBrokeItsPolicy() {
        Assertions.assertThat(browser.closeTabs()).isEmpty();
    }

    @Test
    void browsesEtcdKeys() {
        Tab tab = administrator("/etcd").sees("No keys yet", "put greeting hello");
        String markup = "<img/src=x/id=planted>\"'&name=#";
        call("lease/grant", "{\"ID\":255,\"TTL\":900}");
        put(markup, "first", 0);
        put(markup, markup, 255);
        put("bin\377", "k8s\0\376", 0);
        put("large", new String("中".repeat(30_000).getBytes(UTF_8), ISO_8859_1), 0);
        for (int i = 100; i < 160; i++) put("/pods/" + i, "", 0);

        tab.sees("1–50 of 63").fill("Key prefix", "/pods/").sees("1–50 of 60");
        tab.click("Next page").sees("51–60 of 60");
        assertThat(tab.row("").first()).containsText("/pods/150");
        assertThat(tab.button("Next page")).isDisabled();

        tab.fill("Key prefix", "<").sees("1–1 of 1");
        assertThat(tab.page.locator("td.main")).hasText(markup);
        tab.follow(markup).sees("00000000000000ff · granted for 900 s, holds 1 key");
        assertThat(tab.page.locator("h1, pre.value")).hasText(new String[] {markup, markup});
        assertThat(tab.page.locator("#planted, main img")).hasCount(0);
        tab.follow("2").sees("not the current value").page.reload();
        assertThat(tab.page.locator("pre.value")).hasText("first");
        call("kv/compaction", "{\"revision\":10}");
        tab.sees("There is no such value", "Older revisions are not listed").follow("3");
        assertThat(tab.page.locator("pre.value")).hasText(markup);

        tab.go("/etcd?q=bin").follow("bin\\xff").sees("shown as hex", "6b 38 73 00 fe", "k8s..");
        tab.go("/etcd/key?name=large").sees("Only the first 64 KiB", "中中中");
        tab.go("/etcd").click("中文").sees("第 1–50 条，共 63 条", "已压缩至修订版本");
    }

    @Test
    void onlyTheAdministratorReadsEtcdKeysAndZnodes() {
        node.addUser("olga", "may-do-all-else", "*:*:*", "rw");
        Http port = consolePort();
        String token =
                node.login("olga", "may-do-all-else").json().get("accessToken").asText();
        for (String route : List.of("/v3/console/etcd/keys", "/v3/console/etcd/key", "/v3/console/zookeeper/znode")) {
            port.get(route, "key", "any").hasStatus(401);
            port.with("accessToken", token).get(route, "key", "any").hasStatus(403);
            port.with("accessToken", node.token()).get(route, "key", "any").data();
            node.http().get(route, "key", "any").hasStatus(404);
        }
        visitor("/etcd").signIn("olga", "may-do-all-else").sees("Only the administrator");
    }

    @Test
    void anEditOfAGrayReleaseStaysOneAndShowsAColleaguesChange() {
        node.api().publish("gray.txt", "all");
        node.api().publish("gray.txt", "some", "tag", "blue");
        Tab tab = administrator("/configs/detail?ns=public&name=gray.txt&tab=gray");
        tab.click("Edit").sees("You are editing the gray release").write("all").write("mine");
        node.api().publish("gray.txt", "a colleague's", "tag", "blue");
        tab.follow("Gray").sees("a colleague's").follow("Content");

        tab.click("Review and publish");
        assertThat(tab.dialog()).containsText("has changed this gray release");
        assertThat(tab.dialog()).containsText("a colleague's");
        tab.confirm("Publish").sees("Promote to all", "mine");
        Assertions.assertThat(node.api().read("gray.txt")).isEqualTo("all");
    }

    @Test
    void aDialogThatIsClosedTooSoonLosesNothing() {
        node.api().publish("slow.txt", "old");
        Tab tab = administrator("/configs/detail?ns=public&name=slow.txt");
        List<Route> held = new ArrayList<>();
        tab.page.route("**/v3/admin/cs/config?*", route -> {
            if (route.request().method().equals("POST")) held.add(route);
            else route.resume();
        });

        tab.write("sent").click("Review and publish").click("Publish");
        tab.page.waitForCondition(() -> held.size() == 1);
        tab.confirm("Cancel");
        held.get(0).abort();
        tab.sees("The node does not answer");

        tab.click("Review and publish").click("Publish");
        tab.page.waitForCondition(() -> held.size() == 2);
        tab.confirm("Cancel").write("typed meanwhile");
        held.get(1).resume();
        tab.sees("Your edits are safe");
        assertThat(tab.page.locator(".ace_content")).hasText("typed meanwhile");
    }

    @Test
    void theNextUserDoesNotInheritADialog() {
        node.api().publish("private.txt", "old");
        node.addUser("pia", "first-password", "public:*:*", "rw");
        node.addUser("quin", "other-password", "elsewhere:*:*", "r");
        Tab tab = visitor("/configs/detail?ns=public&name=private.txt").signIn("pia", "first-password");
        assertThat(tab.write("a secret").click("Review and publish").dialog()).containsText("a secret");
        node.http().delete("/v3/auth/user", "username", "pia").data();

        tab.signIn("quin", "other-password").sees("You do not have permission");
        assertThat(tab.dialog()).hasCount(0);
    }

    @Override
    public Node node() {
        return node;
    }

    @Override
    public Http console() {
        return consolePort().with("accessToken", node.token());
    }

    @Override
    public int zooKeeperPort() {
        return zooKeeperPort;
    }

    @Override
    public ZooKeeper client() throws IOException {
        if (client == null) client = new ZooKeeper(node.host() + ":" + zooKeeperPort, 600_000, event -> {});
        return client;
    }

    private Http consolePort() {
        return new Http("http://" + node.host() + ":" + node.consolePort());
    }

    private Tab visitor(String view) {
        return browser.open(node, new Browser.NewContextOptions().setLocale("en-GB"))
                .go(view);
    }

    @Override
    public Tab administrator(String view) {
        return visitor(view).signIn(Node.ADMIN, Node.ADMIN_PASSWORD);
    }

    /** Each character stands for one byte. */
    private void put(String key, String value, long lease) {
        call("kv/put", "{\"key\":\"%s\",\"value\":\"%s\",\"lease\":%d}".formatted(base64(key), base64(value), lease));
    }

    private static String base64(String bytes) {
        return Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1));
    }

    private void call(String route, String json) {
        etcd.postBody("/v3/" + route, "application/json", json.getBytes(UTF_8)).ok();
    }
}
