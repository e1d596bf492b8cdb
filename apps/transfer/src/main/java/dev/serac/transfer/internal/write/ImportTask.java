package dev.serac.transfer.internal.write;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Location;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.transfer.internal.plan.ImportPlan;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes data files from the files of a plan, and commits nothing. It throws {@link RowByRowRequired} when the plan must be made
 * again.
 *
 * @param table as it will be when the files are committed
 * @param key when there is one, only the last row of each key is written
 * @param rejectsFolder gets a file with the bad rows; null when one is to stop the task
 */
public record ImportTask(
        TableMetadata table,
        ImportPlan plan,
        List<String> key,
        @Nullable String rejectsFolder) implements Task<ImportTask.Written> {
    /**
     * @param notes among them {@code firstProblem}
     * @param rejects the file of bad rows; null when there were none
     */
    public record Written(
            List<ContentFile> files,
            long rejected,
            long superseded,
            List<String> notes,
            @Nullable String firstProblem,
            @Nullable String rejects) {}

    @Override
    public Written run(Engine engine, Progress progress) {
        try (Workspace workspace = progress.watching(engine.workspace(ZoneOffset.UTC))) {
            Path setAside = workspace.newScratchPath("rejects");
            RejectsAndNotes rejectsAndNotes = new RejectsAndNotes(rejectsFolder == null ? null : setAside);
            Written written = RowQuery.run(workspace, plan, rejectsAndNotes, query -> {
                KeyedRows rows = key.isEmpty()
                        ? new KeyedRows(query, 0, 0)
                        : KeyedRows.of(workspace, query, plan.columns(), key);
                List<ContentFile> files = new TableWriter(workspace, WriteSpec.forData(table)).write(rows.query());
                String rejects = rejectsFolder == null || rejectsAndNotes.rejected() == 0
                        ? null
                        : Location.child(
                                rejectsFolder, "rejects-" + engine.environment().newId() + ".jsonl");
                return new Written(
                        files,
                        rejectsAndNotes.rejected(),
                        rows.superseded(),
                        rejectsAndNotes.notes(),
                        rejectsAndNotes.firstProblem(),
                        rejects);
            });
            try {
                if (written.rejects != null) {
                    engine.storage().put(setAside, written.rejects);
                }
            } catch (RuntimeException e) {
                Cleanup.discard(engine.storage(), engine.environment(), Cleanup.pathsOf(written.files));
                throw e;
            }
            return written;
        }
    }

    @Override
    public Optional<TableMetadata> writesFor() {
        return Optional.of(table);
    }
}
