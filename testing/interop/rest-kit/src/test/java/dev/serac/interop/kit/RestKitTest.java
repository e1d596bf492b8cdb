package dev.serac.interop.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The kit skips what it takes a server to lack, so its passes are counted too. */
class RestKitTest {
    private static final int PASSES_OF_THE_REFERENCE_SERVER = 144;

    @TempDir
    Path folder;

    @Test
    void theKitPassesAlsoWithNestedNamespaces() {
        long catalogPasses = passesOf(RESTCompatibilityKitCatalogTests.class);

        assertThat(catalogPasses + passesOf(RESTCompatibilityKitViewCatalogTests.class))
                .isGreaterThanOrEqualTo(PASSES_OF_THE_REFERENCE_SERVER);
        assertThat(passesOf(NestedNamespacesKit.class)).isGreaterThan(catalogPasses);
    }

    private long passesOf(Class<?> tests) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        ServerSettings settings =
                new ServerSettings().allowLocation("file:/tmp").allowLocation(System.getProperty("java.io.tmpdir"));
        try (Warehouse warehouse = new SeracBuilder(folder.resolve(tests.getSimpleName())).open();
                SeracServer server = SeracServer.start(warehouse, settings)) {
            System.setProperty("uri", server.uri().toString());
            System.setProperty("rck.local", "false");
            System.setProperty("rck.requires-namespace-create", "true");
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(tests))
                                    .build(),
                            listener);
        }
        TestExecutionSummary summary = listener.getSummary();
        StringWriter failures = new StringWriter();
        summary.printFailuresTo(new PrintWriter(failures), 12);
        System.out.println(tests.getSimpleName() + ": " + summary.getTestsSucceededCount() + " of "
                + summary.getTestsFoundCount() + " passed");
        assertThat(summary.getTotalFailureCount()).as(failures.toString()).isZero();
        return summary.getTestsSucceededCount();
    }
}
