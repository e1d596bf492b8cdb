package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.rows.internal.RowsEngine;
import dev.serac.tasks.internal.Progress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the ids of the rows of some data files that deletes do not hide. */
record RowIdCheck(SchemaVersions shapes, int schemaId, List<ScanTask> tasks) implements CheckTask<RowIdCheck.Result> {
    /** @param repeated those that these files have more than once */
    record Result(CheckResult notes, PositionSet ids, PositionSet repeated) {}

    @Override
    public Result run(Storage storage, Environment environment, Progress progress) {
        Result result = new Result(new CheckResult(), new PositionSet(), new PositionSet());
        RowsEngine reader = new RowsEngine(storage, environment);
        for (ScanTask task : tasks) {
            progress.checkNotCancelled();
            // What cannot be read is a finding of the file's own check.
            result.notes()
                    .reading(List.of(), Violation.Subject.DATA_FILE, task.file().path(), () -> {
                        try (Stream<List<@Nullable Object>> rows = reader.read(
                                shapes.under(schemaId), List.of(task), List.of(ReservedFields.ROW_ID), Expr.TRUE)) {
                            rows.forEach(row -> {
                                if (row.get(0) instanceof Long id
                                        && id >= 0
                                        && !result.ids().add(id)) {
                                    result.repeated().add(id);
                                }
                            });
                        }
                        return task;
                    });
        }
        return result;
    }
}
