package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds whose metadata files these are. One that is gone, or holds no JSON object, is left out: it describes no table. */
public record IdentifyMetadataTask(List<String> locations) implements Task<List<IdentifyMetadataTask.Identity>> {
    private static final int FILES_PER_TASK = 20;

    /**
     * What one metadata file says of itself.
     *
     * @param uuid of the table or view; null in old version 1 tables
     * @param parent the name of the metadata file that came before it
     * @param grandparent of the one before that
     */
    public record Identity(
            String file,
            @Nullable String uuid,
            @Nullable String tableLocation,
            @Nullable String parent,
            @Nullable String grandparent) {}

    public static List<Identity> identifyAll(Job job, Collection<String> locations) {
        List<Identity> identities = new ArrayList<>();
        job.progress().start("Reading other metadata files", locations.size());
        job.runner()
                .run(
                        Batches.of(locations, FILES_PER_TASK).stream()
                                .map(IdentifyMetadataTask::new)
                                .toList(),
                        Integer.MAX_VALUE,
                        job.progress(),
                        identities::addAll);
        return identities;
    }

    @Override
    public List<Identity> run(Engine engine, Progress progress) {
        List<Identity> identities = new ArrayList<>();
        for (String location : locations) {
            progress.checkNotCancelled();
            read(engine.storage(), location).ifPresent(json -> identities.add(identityOf(location, json)));
            progress.advance(1);
        }
        return identities;
    }

    private static Optional<JsonObject> read(Storage storage, String location) {
        try {
            return Optional.of(MetadataFiles.readJson(storage, location));
        } catch (NotFoundException | DamagedFileException halfWritten) {
            return Optional.empty();
        }
    }

    private static Identity identityOf(String file, JsonObject json) {
        List<JsonObject> log = json.optionalObjects("metadata-log");
        return new Identity(
                file,
                json.optionalString(json.has("view-uuid") ? "view-uuid" : "table-uuid"),
                json.optionalString("location"),
                nameIn(log, log.size() - 1),
                nameIn(log, log.size() - 2));
    }

    private static @Nullable String nameIn(List<JsonObject> log, int index) {
        return index < 0 ? null : Location.fileName(log.get(index).string("metadata-file"));
    }
}
