package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Node;
import java.util.ArrayList;
import java.util.List;

/** The console as one person uses it: things are found by their roles and words. */
final class Tab {
    final Page page;

    private final String origin;
    private final List<String> faults = new ArrayList<>();

    Tab(BrowserContext context, Node node) {
        origin = "http://" + node.host() + ":" + node.consolePort() + "/";
        context.setDefaultTimeout((double) Await.PATIENCE.toMillis());
        page = context.newPage();
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            // The browser logs every answer of the API that is a refusal.
            boolean refusal = message.text().startsWith("Failed to load")
                    && message.location().contains("/v3/");
            // Chromium styles its own report on bad XML, in a document that is never shown.
            boolean badXml = message.text().contains("inline style")
                    && message.location().contains("/syntax.js");
            if (message.type().equals("error") && !refusal && !badXml)
                faults.add(message.text() + " at " + message.location());
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(origin) || request.url().contains("accessToken"))
                faults.add("asked for " + request.url());
        });
    }

    Tab go(String view) {
        page.navigate(origin + "#" + view);
        return this;
    }

    Tab signIn(String username, String password) {
        fill("Username", username).fill("Password", password).page.keyboard().press("Enter");
        return this;
    }

    /** In the dialog, if one is open. */
    Tab click(String button) {
        button(button).click();
        return this;
    }

    Locator button(String name) {
        return front().getByRole(
                        AriaRole.BUTTON,
                        new Locator.GetByRoleOptions().setName(name).setExact(true));
    }

    Tab follow(String link) {
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(link))
                .first()
                .click();
        return this;
    }

    Locator field(String label) {
        return front().getByLabel(label, new Locator.GetByLabelOptions().setExact(true));
    }

    Tab fill(String label, String text) {
        field(label).fill(text);
        return this;
    }

    /** Presses the dialog's button, and waits until the dialog has done its work. */
    Tab confirm(String button) {
        assertThat(dialog()).isVisible();
        click(button);
        assertThat(dialog()).hasCount(0);
        return this;
    }

    Locator dialog() {
        return page.getByRole(AriaRole.DIALOG);
    }

    Locator row(String text) {
        return page.locator("tbody tr").filter(new Locator.FilterOptions().setHasText(text));
    }

    Tab clickInRow(String text, String button) {
        row(text)
                .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(button))
                .click();
        return this;
    }

    /** Replaces what is in the editor, as a paste does. */
    Tab write(String content) {
        page.locator(".ace_content").click();
        page.keyboard().press("ControlOrMeta+A");
        page.keyboard().insertText(content);
        return this;
    }

    Tab sees(String... texts) {
        for (String text : texts) assertThat(page.locator("body")).containsText(text);
        return this;
    }

    /** For a fault that the test has provoked. */
    void forgive(String text) {
        page.waitForCondition(() -> faults.removeIf(fault -> fault.contains(text)));
    }

    private Locator front() {
        return page.locator("dialog, body:not(:has(dialog))");
    }

    /** Returns every exception, breach of the content security policy and request to another origin. */
    List<String> close() {
        page.context().close();
        return faults;
    }
}
