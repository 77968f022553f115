package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Node;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

interface AccessJourneys {
    Stage stage();

    @Test
    default void aReadOnlyUserSeesItsShareAndChangesNothing() {
        stage().api().publish("team-a.properties", "open=yes");
        stage().api().publish("team-b.properties", "secret=yes");
        Tab admin = stage().administrator("/users").click("New user").fill("Username", "vera");
        admin.fill("Password", "reads-only-1")
                .fill("Password again", "reads-only-1")
                .confirm("Create");
        admin.clickInRow("vera", "Add role")
                .fill("Role", "readers")
                .confirm("Save")
                .follow("readers");
        admin.clickInRow("readers", "Add permission").field("Configs").check();
        admin.fill("Data ID or service name", "team-a*").confirm("Save").sees("public › Configs › team-a*");

        Tab vera = stage().visitor("/").signIn("vera", "a-wrong-one").sees("Wrong username or password");
        vera.signIn("vera", "reads-only-1").sees("team-a.properties", "1 in all");
        assertThat(vera.button("New config")).hasCount(0);
        vera.follow("team-a.properties").sees("Read-only", "open=yes").write("open=no");
        assertThat(vera.page.locator(".ace_content")).hasText("open=yes");
        assertThat(vera.button("Review and publish").or(vera.button("Delete"))).hasCount(0);
        vera.go("/configs/detail?ns=public&name=team-b.properties").sees("You do not have permission");
        vera.go("/users").sees("Only the administrator");

        // The server refuses too, where the page offers the button.
        vera.go("/configs/new?ns=public")
                .fill("Data ID", "team-a.extra")
                .write("x")
                .click("Review and publish");
        vera.click("Publish").sees("You do not have permission").click("Cancel");
        admin.follow("Audit trail").fill("User, address or resource", "team-a.extra");
        assertThat(admin.row("team-a.extra")).containsText("Publish config");
        assertThat(admin.row("team-a.extra")).containsText("Denied");

        admin.follow("Users").clickInRow("vera", "Delete").confirm("Delete");
        vera.go("/configs?ns=public");
        assertThat(vera.button("Sign in")).isVisible();
    }

    @Test
    default void anEditOutlastsANewLogin() {
        stage().scripts().addUser("wes", "first-password", "public:*:*", "rw");
        stage().api().publish("kept.txt", "old");
        Tab tab = stage().visitor("/configs/detail?ns=public&name=kept.txt").signIn("wes", "first-password");
        tab.write("new").click("Change password").fill("New password", "second-password");
        tab.fill("Password again", "second-password").confirm("Change password");

        tab.signIn("wes", "second-password").click("Review and publish").confirm("Publish");
        Assertions.assertThat(stage().api().read("kept.txt")).isEqualTo("new");
    }

    @Test
    default void markupStaysText() {
        String markup = "<img/src=x/id=planted><b/id=planted>\"'";
        Http http = stage().scripts().http();
        http.post("/v3/admin/core/namespace", "namespaceId", "markup", "namespaceName", markup, "namespaceDesc", markup)
                .data();
        http.post("/v3/auth/user", "username", markup, "password", "any-password")
                .data();
        http.post("/v3/auth/role", "username", markup, "role", markup).data();
        stage().api()
                .publish("page.html", markup, "tenant", "markup", "type", "html", "desc", markup, "appName", markup);
        stage().api().register(markup, 9003, "namespaceId", "markup", "ephemeral", false, "metadata", "k=" + markup);

        Tab tab = stage().administrator("/namespaces");
        String service = "/services/detail?ns=markup&name=" + URLEncoder.encode(markup, StandardCharsets.UTF_8);
        String config = "/configs/detail?ns=markup&name=page.html";
        for (List<String> view : List.of(
                List.of("/namespaces", "tbody"),
                List.of("/users", "tbody"),
                List.of("/roles", "tbody"),
                List.of("/audit", "tbody"),
                List.of("/services?ns=markup", "td.main"),
                List.of(service, "td details"),
                List.of("/configs?ns=markup", "td.main"),
                List.of(config, ".ace_content"),
                List.of(config + "&tab=history", ".diff"))) {
            tab.go("/nowhere").sees("There is no such page").go(view.get(0));
            assertThat(tab.page.locator("main " + view.get(1))).containsText(markup);
            assertThat(tab.page.locator("[id^=planted], main img, main b")).hasCount(0);
        }

        // Were a page ever to try, the browser would refuse.
        Tab probe = stage().visitor("/").sees("Sign in");
        Assertions.assertThatThrownBy(
                        () -> probe.page.evaluate("markup => { document.body.innerHTML = markup; }", markup))
                .hasMessageContaining("TrustedHTML");
        probe.forgive("TrustedHTML");
    }

    @Test
    default void theConsolesPortOpensNothingWithoutALogin() {
        Node node = stage().scripts();
        Http port = new Http("http://" + node.host() + ":" + node.consolePort());
        for (String route : List.of(
                "/v3/console/cluster",
                "/v3/console/endpoint",
                "/v3/console/service-namespaces",
                "/v3/client/ns/instance/list"))
            port.get(route, "serviceName", "any", "accessToken", node.token()).hasStatus(401);
        port.get("/v1/cs/configs", "dataId", "any", "group", "any").hasStatus(404);
        port.with("accessToken", node.token()).get("/v3/console/cluster").data();
    }
}
