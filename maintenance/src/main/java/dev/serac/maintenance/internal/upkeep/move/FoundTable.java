package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.Job;
import dev.serac.maintenance.internal.upkeep.IdentifyMetadataTask;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A table that no catalog names, which may not be where its metadata says.
 *
 * @param folder where its location is now
 */
record FoundTable(TableMetadata table, String folder) {
    /** @param location a table's folder, or one of its metadata files */
    static FoundTable at(Job job, String location) {
        String file = IdentifyMetadataTask.isMetadataFile(location)
                ? location
                : latestIn(job, Location.child(location, "metadata"));
        TableMetadata table = MetadataReader.read(job.storage().read(file), file);
        String parent = file.substring(0, file.lastIndexOf('/'));
        Relocation paths = new Relocation(table.location(), "", "", "", false, "");
        return new FoundTable(
                table,
                paths.within(new TableLocations(table).metadataFolder())
                        .filter(parent::endsWith)
                        .map(rest -> parent.substring(0, parent.length() - rest.length()))
                        .orElse(table.location()));
    }

    /** By version number. A version hint may lag behind, and copying changes the files' times. */
    private static String latestIn(Job job, String folder) {
        NavigableMap<Long, List<String>> byVersion = new TreeMap<>();
        try (Stream<Storage.Listed> listed = job.storage().list(folder)) {
            listed.map(Storage.Listed::location)
                    .filter(file -> IdentifyMetadataTask.isMetadataFile(file)
                            && file.equals(Location.child(folder, Location.fileName(file))))
                    .forEach(file -> byVersion
                            .computeIfAbsent(versionOf(Location.fileName(file)), version -> new ArrayList<>())
                            .add(file));
        }
        if (byVersion.isEmpty()) {
            throw new NotFoundException("There is no metadata file in " + folder
                    + ". Give a table's folder, or its current metadata file.");
        }
        List<String> latest = byVersion.lastEntry().getValue();
        List<String> rivals = byVersion.values().stream()
                .filter(files -> files.size() > 1)
                .flatMap(List::stream)
                .toList();
        if (latest.size() > 1
                || IdentifyMetadataTask.identifyAll(job, rivals).stream()
                                .map(IdentifyMetadataTask.Identity::uuid)
                                .distinct()
                                .count()
                        > 1) {
            throw new InvalidInputException("It is unclear which file in " + folder
                    + " is the table's current one, since several have the same version, such as "
                    + Location.fileName(rivals.get(rivals.size() - 1))
                    + ". Give the metadata file in place of the folder.");
        }
        job.environment().notices().accept("Taking " + latest.get(0) + " for the table's current version.");
        return latest.get(0);
    }

    private static long versionOf(String name) {
        int start = name.startsWith("v") ? 1 : 0;
        int end = start;
        while (end < start + 18 && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
            end++;
        }
        return end > start && "-.".indexOf(name.charAt(end)) >= 0 ? Long.parseLong(name.substring(start, end)) : -1;
    }
}
