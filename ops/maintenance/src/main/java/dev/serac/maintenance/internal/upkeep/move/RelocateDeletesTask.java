package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.puffin.Puffin;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.maintenance.internal.upkeep.StandaloneFile;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one position delete file or Puffin file of vectors again, for the new paths of its data files. Gives its location. */
record RelocateDeletesTask(Relocation relocation, String path, FileFormat format, long recordCount)
        implements Task<String> {

    @Override
    public String run(Engine engine, Progress progress) {
        Storage storage = engine.storage();
        String origin = relocation.origin(path);
        String staged = relocation.staged(path);
        if (format == FileFormat.PUFFIN) {
            storage.create(staged, Puffin.withReferences(storage.read(origin), origin, relocation::copiedIfCovered));
        } else if (recordCount == 0) {
            storage.create(staged, storage.read(origin));
        } else {
            try (Workspace workspace = progress.watching(engine.serialWorkspace())) {
                StandaloneFile.write(
                        workspace,
                        format,
                        FileContent.POSITION_DELETES,
                        ReservedFields.POSITION_DELETE,
                        relocatedRows(workspace, origin),
                        staged);
            }
        }
        progress.advance(1);
        return staged;
    }

    /** Sorted again, since new paths may have another order. The optional copies of the deleted rows are left out. */
    private String relocatedRows(Workspace workspace, String origin) {
        ContentFile file = new ContentFile(
                FileContent.POSITION_DELETES,
                origin,
                format,
                new Partition(0, List.of()),
                recordCount,
                workspace.engine().storage().size(origin),
                Metrics.NONE,
                ContentFile.Layout.UNKNOWN,
                ContentFile.DeleteScope.NONE,
                null);
        String rows = new TableRelation(workspace, StandaloneFile.standIn(workspace, format))
                .select(List.of(new ScanTask(file, 0, List.of())), ReservedFields.POSITION_DELETE);
        List<String> dataFiles = new ArrayList<>();
        workspace.forEachRow("SELECT DISTINCT file_path FROM (" + rows + ")", row -> dataFiles.add(row.getString(1)));
        if (dataFiles.contains(null)) {
            throw new DamagedFileException(origin, "a position delete has no path");
        }
        String paths = RowSpool.select(
                workspace,
                List.of(Field.required("old_path", Types.STRING), Field.required("new_path", Types.STRING)),
                dataFiles.stream()
                        .map(dataFile -> List.<@Nullable Object>of(dataFile, relocation.copiedIfCovered(dataFile)))
                        .iterator());
        return "SELECT new_path AS file_path, pos FROM (" + rows + ") JOIN (" + paths
                + ") ON file_path = old_path ORDER BY new_path, pos";
    }
}
