package dev.serac.sql.internal.dml;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the files of a {@link RowEdit}, in either write mode. */
final class RowEditFiles {
    private final Execution execution;
    private final WriteTarget target;
    private final List<ScanTask> tasks;
    private final Map<Integer, PositionSet> positions;
    private final List<String> newRows;
    private final WriteSpec spec;

    /** @param positions of the rows that go, by task number */
    RowEditFiles(
            Execution execution,
            WriteTarget target,
            List<ScanTask> tasks,
            Map<Integer, PositionSet> positions,
            List<String> newRows) {
        this.execution = execution;
        this.target = target;
        this.tasks = tasks;
        this.positions = positions;
        this.newRows = newRows;
        this.spec = WriteSpec.forRewrite(target.table());
    }

    FileChange.Files hideRows(List<ContentFile> wholeFiles) {
        List<ContentFile> added = new ArrayList<>(write(List.of()));
        List<ScanTask> hit = positions.keySet().stream().map(tasks::get).toList();
        Map<String, PositionSet> byPath = new HashMap<>();
        positions.forEach((task, set) -> byPath.put(tasks.get(task).file().path(), set));
        Engine engine = execution.engine().over(target.place().storage());
        try {
            PositionDeletes.Written deletes = new PositionDeletes(
                            target.table(), engine.storage(), new DuckDbDataEngine(engine), engine.environment())
                    .add(hit, byPath);
            added.addAll(deletes.added());
            return new FileChange.Files(
                    added,
                    Stream.concat(wholeFiles.stream(), deletes.superseded().stream())
                            .toList(),
                    hit.stream().map(ScanTask::file).toList());
        } catch (RuntimeException e) {
            Cleanup.discard(engine.storage(), engine.environment(), Cleanup.pathsOf(added));
            throw e;
        }
    }

    FileChange.Files copyFiles(List<ContentFile> wholeFiles, @Nullable String hits) {
        List<Integer> partial = positions.entrySet().stream()
                .filter(entry -> entry.getValue().size()
                        < tasks.get(entry.getKey()).file().recordCount())
                .map(Map.Entry::getKey)
                .toList();
        List<String> kept = new ArrayList<>();
        if (!partial.isEmpty()) {
            List<Field> wanted = Stream.concat(
                            spec.columns().stream(), Stream.of(TableRelation.TASK, TableRelation.POSITION))
                    .toList();
            String place = RowEdit.TASK + ", " + RowEdit.POSITION;
            kept.add("SELECT * EXCLUDE (" + place + ") FROM ("
                    + RowEdit.renumbered(
                            target.rows()
                                    .select(
                                            execution,
                                            partial.stream().map(tasks::get).toList(),
                                            wanted,
                                            RelationUsage.ALL),
                            partial)
                    + ") ANTI JOIN (" + hits + ") USING (" + place + ")");
        }
        return FileChange.Files.swapping(
                Stream.concat(
                                wholeFiles.stream(),
                                positions.keySet().stream()
                                        .map(task -> tasks.get(task).file()))
                        .toList(),
                write(kept));
    }

    /** A changed row keeps its id, and inherits the sequence number of the commit. */
    private List<ContentFile> write(List<String> keptRows) {
        List<String> values = Sql.numbered("c", target.columns().size() + 1);
        String projection = spec.columns().size() > target.columns().size()
                ? String.join(", ", values) + ", CAST(NULL AS BIGINT)"
                : String.join(", ", values.subList(0, values.size() - 1));
        String rows = Stream.concat(
                        keptRows.stream(),
                        newRows.stream().map(query -> "SELECT " + projection + " FROM " + Sql.renamed(query, values)))
                .collect(joining(" UNION ALL "));
        return rows.isEmpty()
                ? List.of()
                : new TableWriter(execution.workspace(target.place()), spec)
                        .write("SELECT * FROM "
                                + Sql.renamed(
                                        rows,
                                        spec.columns().stream()
                                                .map(column -> Sql.name(column.name()))
                                                .toList()));
    }
}
