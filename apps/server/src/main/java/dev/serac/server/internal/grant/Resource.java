package dev.serac.server.internal.grant;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.json.Json;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a grant is on: a catalog, a namespace, or a table or view. Names are exact.
 *
 * @param namespace empty for the whole catalog
 * @param name null for a catalog or namespace
 */
public record Resource(
        String catalog, List<String> namespace, @Nullable String name) {
    public Resource {
        namespace = List.copyOf(namespace);
    }

    public static Resource ofCatalog(String catalog) {
        return new Resource(catalog, List.of(), null);
    }

    public static Resource ofNamespace(String catalog, List<String> namespace) {
        return new Resource(catalog, namespace, null);
    }

    /** Tables and views share their names. */
    public static Resource ofTable(String catalog, TableName table) {
        return new Resource(catalog, table.namespace(), table.name());
    }

    /** Whether the other is this, or lies in it at any depth. */
    public boolean contains(Resource other) {
        if (name != null) {
            return equals(other);
        }
        return catalog.equals(other.catalog)
                && other.namespace.size() >= namespace.size()
                && other.namespace.subList(0, namespace.size()).equals(namespace);
    }

    /** Text that differs for any two resources. */
    public String key() {
        return Json.write(Arrays.asList(catalog, namespace, name));
    }

    public String kind() {
        return name != null ? "table" : namespace.isEmpty() ? "catalog" : "namespace";
    }

    @Override
    public String toString() {
        return catalog
                + (namespace.isEmpty() ? "" : "." + String.join(".", namespace))
                + (name == null ? "" : "." + name);
    }
}
