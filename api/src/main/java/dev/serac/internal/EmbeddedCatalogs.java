package dev.serac.internal;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Names;
import dev.serac.sql.internal.Catalogs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The catalogs in a warehouse's SQLite file. */
final class EmbeddedCatalogs implements Catalogs, AutoCloseable {
    private static final List<String> PROPERTIES = List.of("type", "uri", "warehouse");
    private static final String SQLITE = "jdbc:sqlite:";

    private final String defaultName;
    private final String location;
    private final CatalogDatabase database;
    private final Storage storage;
    private final Environment environment;
    private final Map<String, Catalog> opened = new ConcurrentHashMap<>();

    EmbeddedCatalogs(SeracBuilder settings, Environment environment) {
        Map<String, String> properties = settings.properties;
        if (!properties.getOrDefault("type", "jdbc").equals("jdbc")
                || !properties.getOrDefault("uri", SQLITE).startsWith(SQLITE)) {
            throw new UnsupportedFeatureException(
                    "Serac supports the catalog type 'jdbc' with a 'uri' that starts with " + SQLITE
                            + ", and this is a '" + properties.getOrDefault("type", "jdbc")
                            + "' catalog of another kind.");
        }
        properties.keySet().stream().filter(key -> !PROPERTIES.contains(key)).forEach(key -> {
            throw Names.unknown("catalog property", key, PROPERTIES);
        });
        if (Files.isRegularFile(settings.folder)) {
            throw new InvalidInputException(
                    "The warehouse " + settings.folder + " is a file. Name the folder that holds catalog.db.");
        }
        this.defaultName = settings.catalog;
        this.location = properties.containsKey("warehouse")
                ? Location.fromUser(properties.get("warehouse"))
                : Location.of(settings.folder);
        this.database = new CatalogDatabase(
                properties.containsKey("uri")
                        ? Path.of(properties.get("uri").substring(SQLITE.length()))
                        : settings.folder.resolve("catalog.db"),
                settings.readOnly);
        this.storage = settings.storage;
        this.environment = environment;
    }

    @Override
    public String defaultName() {
        return defaultName;
    }

    @Override
    public List<String> names() {
        return Stream.concat(Stream.of(defaultName), database.catalogNames().stream())
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public Catalog get(String name) {
        return opened.computeIfAbsent(name, key -> new JdbcCatalog(key, database, location, storage, environment));
    }

    @Override
    public void close() {
        database.close();
    }
}
