package dev.serac.server.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.grant.Grant;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Bodies and grants that the tests of access share. */
public final class Requests {
    public static final Object SCHEMA = Json.object(
            "type",
            "struct",
            "schema-id",
            0,
            "fields",
            List.of(Json.object("id", 1, "name", "id", "type", "int", "required", false)));

    private Requests() {}

    public static Object table(String name, String location, Map<String, String> properties) {
        return Json.object("name", name, "schema", SCHEMA, "location", location, "properties", properties);
    }

    public static Object table(String name) {
        return table(name, null, Map.of());
    }

    public static Object view(String name, String location, Map<String, String> properties) {
        Object version = Json.object(
                "version-id",
                1,
                "schema-id",
                0,
                "timestamp-ms",
                1,
                "summary",
                Map.of(),
                "default-namespace",
                List.of("db"),
                "representations",
                List.of(Json.object("type", "sql", "dialect", "spark", "sql", "SELECT 1 AS id")));
        return Json.object(
                "name",
                name,
                "schema",
                SCHEMA,
                "view-version",
                version,
                "location",
                location,
                "properties",
                properties);
    }

    public static Map<String, Object> commit(Object... updates) {
        return Json.object("requirements", List.of(), "updates", List.of(updates));
    }

    public static Object setProperty(String name, String value) {
        return Json.object("action", "set-properties", "updates", Map.of(name, value));
    }

    public static Object identifier(String namespace, String name) {
        return Json.object("namespace", List.of(namespace), "name", name);
    }

    public static Grant onCatalog(Level level) {
        return new Grant(level, Resource.ofCatalog("local"));
    }

    public static Grant onNamespace(Level level, String... namespace) {
        return new Grant(level, Resource.ofNamespace("local", List.of(namespace)));
    }

    public static Grant onTable(Level level, String namespace, String name) {
        return new Grant(level, Resource.ofTable("local", TableName.of(namespace, name)));
    }

    /** Waits for what happens in the background, or on another server. */
    public static void eventually(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; tries < 1200 && !condition.getAsBoolean(); tries++) {
            Thread.sleep(50);
        }
        assertThat(condition.getAsBoolean()).isTrue();
    }
}
