package dev.serac.spark.internal.isolated;

import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.Engine;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Batches;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells which attempt wrote which file, so that those of lost and surplus attempts can be removed. An attempt leaves a note in storage
 * before each file. When the run ends, the driver first closes the journal and then reads the notes; an attempt that finds it closed
 * after its last file removes its files itself. So one of the two sees each file.
 *
 * @param run starts the name of all that it keeps in the folder
 * @param signs files that exist while it is open
 */
record AttemptFileLog(String folder, String run, List<String> signs) {
    private static final int NOTES_IN_A_ROUND = 5000;

    static AttemptFileLog open(TableMetadata table, Engine engine) {
        TableLocations locations = new TableLocations(table);
        String folder = locations.metadataFile("attempts");
        String run = engine.environment().newId().toString();
        // An executor that lacks a local data folder would make one on its own disk, where the files would be lost.
        List<String> signs = (engine.storage().isLocal(locations.dataFolder())
                        ? Stream.of(folder, locations.dataFolder())
                        : Stream.of(folder))
                .map(place -> Location.child(place, run + ".open"))
                .distinct()
                .toList();
        signs.forEach(sign -> engine.storage().create(sign, new byte[0]));
        return new AttemptFileLog(folder, run, signs);
    }

    void requireOpen(Storage storage) {
        for (String sign : signs) {
            if (!storage.exists(sign)) {
                throw new InvalidInputException("An executor does not see " + sign + ", which the driver wrote."
                        + " Keep the table in an object store, or in a folder that all machines share.");
            }
        }
    }

    /** Gives the note's location. */
    String note(Storage storage, String attempt, int number, String location) {
        String note = Location.child(folder, run + "_" + attempt + "_" + number);
        storage.create(note, Json.bytes(location));
        return note;
    }

    /** A failure only warns, since the files that stay cost space and no more. */
    void close(Engine engine, Set<String> winners) {
        Storage storage = engine.storage();
        try {
            signs.forEach(storage::delete);
            try (Stream<Storage.Listed> listed = storage.list(folder)) {
                Stream<String> own = listed.map(Storage.Listed::location)
                        .filter(note -> Location.fileName(note).startsWith(run + "_"));
                Batches.stream(own, NOTES_IN_A_ROUND).forEach(notes -> {
                    Cleanup.discard(
                            storage,
                            engine.environment(),
                            notes.stream()
                                    .filter(note -> !winners.contains(
                                            Location.fileName(note).split("_")[1]))
                                    .flatMap(note -> fileOf(storage, note).stream())
                                    .toList());
                    Cleanup.discard(storage, engine.environment(), notes);
                });
            }
        } catch (SeracException e) {
            engine.environment()
                    .notices()
                    .accept("Unused files may be left for remove_orphan_files. " + e.getMessage());
        }
    }

    private static Optional<String> fileOf(Storage storage, String note) {
        try {
            return Optional.ofNullable((String) Json.parse(storage.read(note), note));
        } catch (NotFoundException | DamagedFileException e) {
            // Its attempt has cleaned up, or did not get as far as the file.
            return Optional.empty();
        }
    }
}
