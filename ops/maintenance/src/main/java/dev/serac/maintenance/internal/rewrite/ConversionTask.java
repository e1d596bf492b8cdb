package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.tasks.internal.Progress;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows that equality deletes hide in some data files, and writes position deletes for them. */
record ConversionTask(TableMetadata table, List<ScanTask> inputs) implements GroupWork {

    @Override
    public long bytes() {
        return inputs.stream().mapToLong(input -> input.file().sizeInBytes()).sum();
    }

    @Override
    public FileChange.Files run(Engine engine, Progress progress) {
        Map<String, PositionSet> positions = new HashMap<>();
        try (Workspace workspace = progress.watching(engine.workspace(ZoneOffset.UTC))) {
            workspace.forEachRow(
                    new TableRelation(workspace, table).hiddenByKeys(inputs),
                    row -> positions
                            .computeIfAbsent(inputs.get(row.getInt(1)).file().path(), path -> new PositionSet())
                            .add(row.getLong(2)));
        }
        List<ScanTask> affected = inputs.stream()
                .filter(input -> positions.containsKey(input.file().path()))
                .toList();
        PositionDeletes.Written written = new PositionDeletes(
                        table, engine.storage(), new DuckDbDataEngine(engine), engine.environment())
                .add(affected, positions);
        return new FileChange.Files(
                written.added(),
                written.superseded(),
                affected.stream().map(ScanTask::file).toList());
    }
}
