package dev.serac.core.internal.storage;

import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a table or view says about where its new files go.
 *
 * @param paths only the properties that name a folder
 */
public record TableFolders(String location, Map<String, String> paths) {
    public static final TableFolders NONE = new TableFolders("", Map.of());

    /** The last two are older names of the first, which other engines still honour. */
    private static final List<String> PATH_PROPERTIES = List.of(
            TableProperties.DATA_PATH.name(),
            TableProperties.METADATA_PATH.name(),
            "write.object-storage.path",
            "write.folder-storage.path");

    public static TableFolders of(String location, Map<String, String> properties) {
        Map<String, String> paths = new TreeMap<>();
        for (String name : PATH_PROPERTIES) {
            String path = properties.get(name);
            if (path != null && !path.isEmpty()) {
                paths.put(name, path);
            }
        }
        return new TableFolders(location, paths);
    }

    public static TableFolders of(TableMetadata table) {
        return of(table.location(), table.properties());
    }

    /** From the metadata file of a table or of a view. */
    public static TableFolders of(JsonObject metadata) {
        return of(metadata.string("location"), metadata.stringMap("properties"));
    }

    public TableFolders after(Commit commit) {
        String moved = location;
        Map<String, String> changed = new TreeMap<>(paths);
        for (Update update : commit.updates()) {
            if (update instanceof Update.SetLocation set) {
                moved = set.location();
            } else if (update instanceof Update.SetProperties set) {
                changed.putAll(set.properties());
            } else if (update instanceof Update.RemoveProperties remove) {
                changed.keySet().removeAll(remove.names());
            }
        }
        return of(moved, changed);
    }

    public List<String> folders() {
        return Stream.concat(
                        Stream.of(location),
                        paths.values().stream().map(path -> TableLocations.resolve(location, path)))
                .distinct()
                .toList();
    }

    /** Those that files are written to, by any engine. */
    public List<String> written() {
        return Stream.concat(
                        Stream.of(
                                paths.getOrDefault(TableProperties.DATA_PATH.name(), "data"),
                                paths.getOrDefault(TableProperties.METADATA_PATH.name(), "metadata")),
                        paths.values().stream())
                .map(path -> TableLocations.resolve(location, path))
                .distinct()
                .toList();
    }

    public String metadataFolder() {
        return Location.withoutTrailingSlash(
                TableLocations.resolve(location, paths.getOrDefault(TableProperties.METADATA_PATH.name(), "metadata")));
    }
}
