package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.engine.internal.read.PositionSql;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.tasks.internal.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes anew what some position delete files hide in live data files.
 *
 * @param dataFiles those that the deletes may apply to
 */
record PositionDeleteTask(TableMetadata table, List<ContentFile> deletes, List<ContentFile> dataFiles, long targetSize)
        implements GroupWork {

    @Override
    public long bytes() {
        return deletes.stream().mapToLong(ContentFile::contentSize).sum();
    }

    @Override
    public FileChange.Files run(Engine engine, Progress progress) {
        Map<String, PositionSet> hidden;
        try (Workspace workspace = progress.watching(engine.serialWorkspace())) {
            hidden = dataFiles.isEmpty()
                    ? Map.of()
                    : PositionSql.read(workspace, table, deletes, Set.copyOf(Cleanup.pathsOf(dataFiles))::contains);
        }
        Map<ContentFile, PositionSet> positions = new LinkedHashMap<>();
        dataFiles.stream()
                .filter(data -> hidden.containsKey(data.path()))
                .forEach(data -> positions.put(data, hidden.get(data.path())));
        TableMetadata sized = new Commit(
                        List.of(),
                        List.of(new Update.SetProperties(
                                Map.of(TableProperties.DELETE_TARGET_FILE_SIZE.name(), String.valueOf(targetSize)))))
                .applyTo(table, table.lastUpdatedMs());
        return new FileChange.Files(
                new PositionDeletes(sized, engine.storage(), new DuckDbDataEngine(engine), engine.environment())
                        .write(positions),
                deletes,
                List.copyOf(positions.keySet()));
    }
}
