package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table that no catalog names, which may not be where its metadata says.
 *
 * @param spellings of its location, in its paths
 * @param folder where its location is now
 */
record FoundTable(TableMetadata table, List<String> spellings, String folder) {
    /** @param location a table's folder, or one of its metadata files */
    static FoundTable at(Job job, String location) {
        String file = MetadataFiles.isMetadataFile(location)
                ? location
                : new MetadataFiles(job.storage(), Location.child(location, "metadata"), job.environment())
                        .highest(List.of());
        TableMetadata table = MetadataReader.read(job.storage().read(file), file);
        String parent = file.substring(0, file.lastIndexOf('/'));
        Optional<String> below = new FolderMove(table.location(), "")
                .within(new TableLocations(table).metadataFolder())
                .filter(parent::endsWith);
        if (below.isEmpty()) {
            return new FoundTable(table, List.of(table.location()), table.location());
        }
        // A writer with a relative location may have made some paths absolute, or spelled them otherwise.
        Map<String, String> listsByFolder = new LinkedHashMap<>();
        table.snapshots().stream()
                .flatMap(snapshot -> Stream.ofNullable(snapshot.manifestList()))
                .forEach(list -> listsByFolder.put(list.substring(0, Math.max(0, list.lastIndexOf('/'))), list));
        Stream<String> ofLists = listsByFolder.entrySet().stream()
                .filter(list -> list.getKey().endsWith(below.get())
                        && job.storage().exists(Location.child(parent, Location.fileName(list.getValue()))))
                .map(list -> without(below.get(), list.getKey()));
        return new FoundTable(
                table,
                Stream.concat(Stream.of(table.location()), ofLists).distinct().toList(),
                without(below.get(), parent));
    }

    boolean isMoved() {
        return !folder.equals(table.location());
    }

    FolderMove move() {
        return isMoved() ? new FolderMove(spellings, folder) : FolderMove.NONE;
    }

    private static String without(String end, String text) {
        return text.substring(0, text.length() - end.length());
    }
}
