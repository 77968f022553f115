package dev.muster.acceptance.console;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Prerequisites;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine's own Chromium, since Playwright's download of a browser is not to be relied on. One thread. */
final class Chromium implements AutoCloseable {
    private final Playwright playwright;
    private final Browser browser;
    private final List<Tab> tabs = new ArrayList<>();

    Chromium() {
        Path chromium = onPath("chromium");
        playwright = Playwright.create(new Playwright.CreateOptions()
                .setEnv(Map.of(
                        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                        "1",
                        "PLAYWRIGHT_NODEJS_PATH",
                        onPath("node").toString())));
        browser = playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(chromium));
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Await.PATIENCE.toMillis());
    }

    private static Path onPath(String program) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isEmpty()) Prerequisites.missing(program + " is not on the PATH");
        return found.orElseThrow();
    }

    /** A visitor who shares nothing with the others. */
    Tab open(Node node, Browser.NewContextOptions options) {
        Tab tab = new Tab(browser.newContext(options), node);
        tabs.add(tab);
        return tab;
    }

    /** Closes all tabs, and returns what went wrong in them. */
    List<String> closeTabs() {
        List<String> faults = tabs.stream().flatMap(tab -> tab.close().stream()).toList();
        tabs.clear();
        return faults;
    }

    @Override
    public void close() {
        playwright.close();
    }
}
