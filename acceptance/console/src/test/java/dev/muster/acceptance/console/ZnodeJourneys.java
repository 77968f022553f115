package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.CONTAINER;
import static org.apache.zookeeper.CreateMode.EPHEMERAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.CREATOR_ALL_ACL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import com.microsoft.playwright.Keyboard;
import java.util.stream.IntStream;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

interface ZnodeJourneys extends ZnodeCalls {
    Tab administrator(String view);

    /** First, because it begins with a tree that no client has used. */
    @Test
    @Order(0)
    default void browsesZnodes() throws Exception {
        Tab tab = administrator("/zookeeper").sees("No znodes yet", ":" + zooKeeperPort() + " create /greeting");
        String markup = "<img src=x id=planted>\"'&path=#";
        ZooKeeper client = client();
        client.addAuthInfo("digest", "ann:secret".getBytes(UTF_8));
        client.create("/app", null, OPEN_ACL_UNSAFE, CONTAINER);
        client.create("/app/" + markup, markup.getBytes(UTF_8), CREATOR_ALL_ACL, EPHEMERAL);
        client.create("/app/bin", new byte[] {'z', 'k', 0, -2}, OPEN_ACL_UNSAFE, PERSISTENT);
        createAll(IntStream.range(100, 160).mapToObj(i -> "/app/job-" + i));

        tab.page.reload();
        tab.follow("app").sees("50 of 62", "None (null)", "Until its last child is deleted");
        tab.click("Next page").sees("12 of 62");
        tab.fill("Name prefix", "<").sees("1 of 62").follow(markup);
        tab.sees("As long as session 0x" + Long.toHexString(client.getSessionId()), "digest:ann", "set the ACL");
        assertThat(tab.page.locator(".trail [aria-current], pre.value")).hasText(new String[] {markup, markup});
        assertThat(tab.page.locator("#planted, main img")).hasCount(0);
        assertThat(tab.page.locator(".trail [aria-current]")).isFocused();

        Keyboard keys = tab.page.keyboard();
        keys.press("/");
        keys.insertText("/app/bin/");
        keys.press("Enter");
        tab.sees("shown as hex", "7a 6b 00 fe", "This znode has no children");
        tab.go("/zookeeper?path=/app/gone/below").sees("There is no such znode", "The nearest one above it is /app");
        tab.follow("/app").click("中文").sees("显示 50 个，共 62 个", "容器");
    }
}
