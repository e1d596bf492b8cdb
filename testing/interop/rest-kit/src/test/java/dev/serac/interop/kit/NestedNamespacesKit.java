package dev.serac.interop.kit;

import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.junit.jupiter.api.AfterEach;

/** The kit's catalog tests, with those of nested namespaces turned on. {@link RestKitTest} runs them. */
class NestedNamespacesKit extends RESTCompatibilityKitCatalogTests {
    @Override
    protected boolean supportsNestedNamespaces() {
        return true;
    }

    /** The kit clears only the namespaces of the tests that it turns on itself. */
    @AfterEach
    void dropParent() {
        catalog().dropNamespace(Namespace.of("parent"));
    }
}
