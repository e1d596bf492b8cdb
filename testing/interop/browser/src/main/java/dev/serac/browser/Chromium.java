package dev.serac.browser;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Chromium on the path, or the one that the variable {@code CHROMIUM} names. It downloads nothing, and finds only loopback. */
public final class Chromium implements AutoCloseable {
    private static final List<String> QUIET = List.of(
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--disable-gpu",
            "--no-first-run",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");

    private final Playwright playwright;
    private final Browser browser;

    public Chromium() {
        Path program = find();
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(program)
                        .setArgs(QUIET));
    }

    /** A laptop's window, with no cache or storage from earlier ones. */
    public Page newPage() {
        Page page = browser.newPage();
        page.setViewportSize(1440, 900);
        return page;
    }

    /** Waits until the explorer has drawn all that it is loading. */
    public static void settle(Page page) {
        page.evaluate("() => new Promise(requestAnimationFrame)");
        page.waitForFunction(
                "() => document.querySelector('main:has(.card, .failure):not(:has([aria-busy], .progress))') !== null");
    }

    @Override
    public void close() {
        playwright.close();
    }

    private static Path find() {
        return Optional.ofNullable(System.getenv("CHROMIUM"))
                .map(Path::of)
                .or(() -> Stream.of(
                                requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, "chromium"))
                        .filter(Files::isExecutable)
                        .findFirst())
                .orElseThrow(() -> new IllegalStateException(
                        "Chromium is not on the path. Run .ci/install-peers, or name it in CHROMIUM."));
    }
}
