package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.config.listener.AbstractListener;
import com.alibaba.nacos.api.exception.NacosException;
import com.microsoft.playwright.Keyboard;
import dev.muster.acceptance.harness.NacosApi;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

interface ConfigJourneys {
    Stage stage();

    private static String view(String dataId) {
        return "/configs/detail?ns=public&name=" + dataId;
    }

    private AtomicReference<String> listenTo(String dataId) throws NacosException {
        AtomicReference<String> held = new AtomicReference<>();
        ConfigService client = stage().configClient();
        client.addListener(dataId, GROUP, new AbstractListener() {
            @Override
            public void receiveConfigInfo(String content) {
                held.set(content);
            }
        });
        return held;
    }

    private static void awaitHeld(AtomicReference<String> held, String content) {
        eventually(() -> Assertions.assertThat(held).hasValue(content));
    }

    @Test
    default void anEditReachesAnSdkListenerAndCanBeTakenBack() throws NacosException {
        AtomicReference<String> held = listenTo("orders.yaml");
        Tab tab = stage().administrator("/configs")
                .click("New config")
                .sees("Review and publish")
                .fill("Data ID", "orders.yaml");
        tab.write("pool: 10\nname: 订单\n")
                .sees("Valid YAML")
                .click("Review and publish")
                .confirm("Publish");
        awaitHeld(held, "pool: 10\nname: 订单\n");

        tab.sees("Published by nacos").write("pool: 20\npool: 30\n").sees("Line 2: duplicated mapping key");
        tab.write("pool: 20\nname: 订单\n").page.keyboard().press("ControlOrMeta+s");
        assertThat(tab.dialog().locator(".removed code")).hasText("pool: 10");
        assertThat(tab.dialog().locator(".added code")).hasText("pool: 20");
        tab.sees("1 client is listening").confirm("Publish");
        awaitHeld(held, "pool: 20\nname: 订单\n");

        tab.follow("Listeners");
        assertThat(tab.row("Up to date")).containsText(stage().applications().address());

        tab.follow("History").click("Restore the version before").confirm("Restore");
        awaitHeld(held, "pool: 10\nname: 订单\n");

        tab.click("Delete").confirm("Delete");
        awaitHeld(held, null);
        tab.fill("Data ID", "orders.yaml").click("Open the history of “orders.yaml”");
        tab.click("Restore the version before").confirm("Restore");
        awaitHeld(held, "pool: 10\nname: 订单\n");
    }

    @Test
    default void aColleaguesEditIsMergedAndNotOverwritten() {
        NacosApi api = stage().api();
        api.publish("shared.properties", "a=1\r\nb=1\r\nc=1\r\n");
        Tab tab = stage().administrator(view("shared.properties")).write("a=2\nb=1\nc=1\n");
        tab.click("Review and publish");

        api.publish("shared.properties", "a=1\r\nb=1\r\nc=3\r\n");
        tab.click("Publish").sees("published a newer version while you were editing", "can be merged");
        Assertions.assertThat(api.read("shared.properties")).isEqualTo("a=1\r\nb=1\r\nc=3\r\n");

        tab.confirm("Merge both").click("Review and publish").confirm("Publish");
        Assertions.assertThat(api.read("shared.properties")).isEqualTo("a=2\r\nb=1\r\nc=3\r\n");

        tab.go("/configs/new?ns=public").fill("Data ID", "shared.properties").write("a=9");
        tab.click("Review and publish").click("Publish").sees("exists already");
        Assertions.assertThat(api.read("shared.properties")).isEqualTo("a=2\r\nb=1\r\nc=3\r\n");
    }

    @Test
    default void theEditorWorksByKeyboard() {
        stage().api().publish("keys.json", "{\"needle\": 1}");
        Tab tab = stage().administrator(view("keys.json")).write("{\"needle\": 2}");
        Keyboard keys = tab.page.keyboard();

        keys.press("ControlOrMeta+f");
        keys.type("needle");
        tab.sees("1 of 1");
        keys.press("Escape");
        // Ace closes its search box a moment after the key.
        assertThat(tab.page.locator(".ace_search")).isHidden();
        for (String key : List.of("Escape", "Tab", "Tab")) keys.press(key);
        assertThat(tab.button("Review and publish")).isFocused();

        keys.press("Enter");
        assertThat(tab.button("Publish")).isFocused();
        keys.press("Escape");
        assertThat(tab.button("Review and publish")).isFocused();
    }

    @Test
    default void aGrayReleaseReachesItsClientsAndIsPromoted() {
        NacosApi api = stage().api();
        api.publish("limits.xml", "<rate>1</rate>");
        Tab tab = stage().administrator(view("limits.xml"))
                .write("<rate>\n2</limit>")
                .sees("Line 2: ");
        tab.write("<rate>2</rate>").sees("Valid XML").click("Review and publish");
        tab.field("Gray: a tag").check();
        tab.fill("Tag", "canary").confirm("Publish").sees("Clients tagged canary");
        Assertions.assertThat(api.read("limits.xml", "tag", "canary")).isEqualTo("<rate>2</rate>");
        Assertions.assertThat(api.read("limits.xml")).isEqualTo("<rate>1</rate>");

        tab.click("Promote to all").confirm("Promote to all").sees("No gray release");
        Assertions.assertThat(api.read("limits.xml")).isEqualTo("<rate>2</rate>");
    }

    @Test
    default void configsAreFoundExportedImportedAndCloned() {
        NacosApi api = stage().api();
        for (int i = 10; i < 35; i++) api.publish("bulk-" + i, i < 12 ? "has a Needle" : "hay");
        Tab tab = stage().administrator("/namespaces").click("New namespace");
        tab.fill("ID", "staging").fill("Name", "Staging").confirm("Create");

        tab.follow("Configuration").sees("bulk-").page.keyboard().press("/");
        tab.page.keyboard().type("bulk");
        tab.sees("1–20 of 25").follow("Next page").sees("21–25 of 25").page.reload();
        tab.sees("21–25 of 25").fill("Text in the content", "Needle").sees("2 in all");
        Path zip = tab.page.waitForDownload(() -> tab.click("Export")).path();

        tab.field("Select bulk-10").check();
        tab.click("Clone").page.locator("dialog select").selectOption("staging");
        tab.fill("Data ID", "copy").click("Clone").sees("1 config was written").confirm("Done");
        Assertions.assertThat(api.read("copy", "tenant", "staging")).isEqualTo("has a Needle");

        tab.go("/configs?ns=staging")
                .sees("copy")
                .click("Import")
                .field("Zip file")
                .setInputFiles(zip);
        tab.click("Import").sees("2 configs were written").confirm("Done").sees("3 in all");

        tab.field("Select all on this page").check();
        tab.click("Delete").sees("Delete 3 configs?").confirm("Delete");
        tab.sees("No configs yet", "server-addr=" + stage().cluster().node(0).address(), "namespace=staging");
    }
}
