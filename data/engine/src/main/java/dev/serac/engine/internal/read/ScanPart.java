package dev.serac.engine.internal.read;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.expr.Expr;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a relation's rows: those of some tasks and, of their remote Parquet files, some row groups.
 *
 * @param indexes the tasks' places in the relation's list
 * @param toGroup exclusive
 * @param filter row groups in which no row can pass it may be left out too
 * @param opened the footer of its one file, where that has been read already
 */
record ScanPart(
        List<Integer> indexes,
        int fromGroup,
        int toGroup,
        Expr filter,
        @Nullable RemoteParquet opened) {
    static ScanPart of(List<Integer> indexes, Expr filter) {
        return new ScanPart(indexes, 0, Integer.MAX_VALUE, filter, null);
    }

    static ScanPart whole(List<ScanTask> tasks, Expr filter) {
        return of(IntStream.range(0, tasks.size()).boxed().toList(), filter);
    }

    ScanPart ofTasks(List<Integer> others) {
        return new ScanPart(others, fromGroup, toGroup, filter, opened);
    }
}
