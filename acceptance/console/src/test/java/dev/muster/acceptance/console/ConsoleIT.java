package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.options.ColorScheme;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Consensus;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.sdk.Clients;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** All journeys, on one cluster and one browser, because starting those takes longer than a journey. It runs on ZAB, to show a zxid. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleIT implements ConfigJourneys, ServiceJourneys, AccessJourneys {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    @AutoClose
    private Chromium browser;

    private Cluster cluster;

    @BeforeAll
    void start() throws IOException {
        cluster = sandbox.cluster(3).consensus(Consensus.ZAB);
        for (Node node : cluster.nodes()) node.launch();
        browser = new Chromium();
        cluster.start();
    }

    @AfterEach
    void noPageFailedOrBrokeItsPolicy() {
        Assertions.assertThat(browser.closeTabs()).isEmpty();
    }

    @Override
    public Stage stage() {
        return new Stage(cluster, browser, clients);
    }

    @Test
    void followsTheBrowsersLanguageAndThemeAndFitsAPhone() {
        stage().api().publish("a-name-that-is-far-too-long-for-one-line-on-a-phone.properties", "a=1");
        var phone = new Browser.NewContextOptions()
                .setLocale("zh-CN")
                .setColorScheme(ColorScheme.DARK)
                .setViewportSize(360, 740);
        Tab tab = browser.open(cluster.node(0), phone).go("/");
        tab.fill("用户名", Node.ADMIN).fill("密码", Node.ADMIN_PASSWORD).click("登录").sees("还可容忍 1 个节点故障");
        assertThat(tab.page.locator("html")).hasAttribute("data-theme", "dark");

        for (String view : List.of("/configs", "/namespaces", "/users", "/roles", "/audit", "/cluster")) {
            tab.go(view);
            assertThat(tab.page.locator("nav a[aria-current]")).hasAttribute("href", Pattern.compile(view));
            assertThat(tab.row("").first()).isVisible();
            Assertions.assertThat(tab.page.evaluate("document.documentElement.scrollWidth"))
                    .as(view)
                    .isEqualTo(360);
        }

        tab.click("菜单").click("浅色主题").click("English").page.reload();
        tab.sees("Survives 1 more failure");
        assertThat(tab.page.locator("html")).hasAttribute("data-theme", "light");
    }

    @Test
    void saysHowToTurnTheOtherPortsOn() {
        Tab tab = stage().administrator("/etcd").sees("The etcd port is off", "muster.etcd.port=2379");
        tab.follow("ZooKeeper tree").sees("The ZooKeeper port is off", "muster.zookeeper.port=2181");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aKilledNodeShowsInThePicture() {
        Node victim = stage().applications();
        Tab tab = stage().administrator("/cluster");
        tab.sees("3 of 3 voting nodes up", "Survives 1 more failure", "Doctor finds no problems");
        assertThat(tab.field(cluster.leader().address() + ": Leader")).isVisible();
        tab.sees(
                "ZAB log",
                "Last zxid",
                cluster.leader().address() + ", epoch " + victim.status().path("epoch"));
        assertThat(tab.row(victim.address()))
                .containsText(Pattern.compile(victim.status().path("epoch") + ":[1-9]"));
        assertThat(tab.page.locator(".topology line.good")).hasCount(6);
        assertThat(tab.page.locator(".figure").first()).hasText(Pattern.compile("^\\d"));

        victim.kill();

        assertThat(tab.field(victim.address() + ": Unreachable")).isVisible();
        assertThat(tab.page.locator(".topology line.bad")).hasCount(2);
        tab.sees("2 of 3 voting nodes up", "Survives 0 more failures", "A node is unreachable", "Start the node");

        stage().scripts().kill();
        tab.sees("No majority", "There is no leader", "Cannot write");

        cluster.node(0).kill();
        tab.sees("The node does not answer");
    }
}
