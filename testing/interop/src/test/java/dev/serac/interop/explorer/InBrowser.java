package dev.serac.interop.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.serac.browser.Chromium;
import dev.serac.explorer.internal.Explorer;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test a server and a page in Chromium. A script error, a breach of the content security policy, a fault of the
 * server, or a request to anything but the server fails the test.
 */
abstract class InBrowser {
    private static Chromium chromium;

    private final List<String> faults = new CopyOnWriteArrayList<>();
    final ServerSettings settings = new ServerSettings().port(0);
    Path folder;
    Warehouse warehouse;
    SeracServer server;
    Page page;

    @BeforeAll
    static void launch() {
        chromium = new Chromium();
    }

    @AfterAll
    static void quit() {
        chromium.close();
    }

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary.resolve("warehouse");
        warehouse = new SeracBuilder(folder).notices(notice -> {}).open();
        page = chromium.newPage();
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (!message.text().startsWith("Failed to load resource")) {
                faults.add(message.text());
            }
        });
        page.onDialog(dialog -> faults.add("A script opened a dialog: " + dialog.message()));
        page.onResponse(response -> {
            if (response.status() == 500) {
                faults.add("500 from " + response.url());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(server.uri() + "/")) {
                faults.add("A request to " + request.url());
            }
        });
    }

    @AfterEach
    void close() {
        page.close();
        if (server != null) {
            server.close();
        }
        warehouse.close();
        assertThat(faults).isEmpty();
    }

    /** The first visit starts the server. */
    void visit(String place) {
        if (server == null) {
            server = SeracServer.start(warehouse, settings, Explorer::addTo);
        }
        page.navigate(server.uri() + "/#/" + place);
        Chromium.settle(page);
    }

    void click(String selector) {
        page.locator(selector).first().click();
        Chromium.settle(page);
    }

    void press(String... keys) {
        for (String key : keys) {
            page.keyboard().press(key);
            Chromium.settle(page);
        }
    }

    void openTab(String title) {
        click(".tabs a:text-is('" + title + "')");
    }

    /** Retries for a while, since the page may still be drawing. */
    void sees(String... texts) {
        for (String text : texts) {
            expect("main").containsText(text);
        }
    }

    LocatorAssertions expect(String selector) {
        return PlaywrightAssertions.assertThat(page.locator(selector));
    }

    void type(String sql) {
        page.locator(".CodeMirror").click();
        page.keyboard().press("ControlOrMeta+A");
        page.keyboard().insertText(sql);
    }

    void runSql(String sql) {
        type(sql);
        page.keyboard().press("Control+Enter");
        expect("button:text-is('Run')").isEnabled();
        Chromium.settle(page);
    }

    void explain(String filter) {
        page.getByLabel("Filter").fill(filter);
        click("button:text-is('Explain')");
    }

    Object value(String query) {
        return warehouse.sql(query).toList().get(0).get(0);
    }
}
