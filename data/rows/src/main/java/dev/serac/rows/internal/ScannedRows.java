package dev.serac.rows.internal;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The live rows of scan tasks that pass a filter, with one data file open at a time. */
final class ScannedRows extends RowIterator implements AutoCloseable {
    private final Storage storage;
    private final TableMetadata table;
    private final Iterator<ScanTask> tasks;
    private final List<Field> requested;
    private final Expr filter;
    private final DeleteFiles deletes;
    private @Nullable RowFileReader reader;
    private Iterator<List<@Nullable Object>> current = Collections.emptyIterator();
    private boolean closed;

    ScannedRows(Storage storage, TableMetadata table, List<ScanTask> tasks, List<Field> requested, Expr filter) {
        this.storage = storage;
        this.table = table;
        this.tasks = tasks.iterator();
        this.requested = requested;
        this.filter = filter;
        deletes = new DeleteFiles(storage, table, tasks);
    }

    @Override
    @Nullable
    List<@Nullable Object> fetch() {
        if (closed) {
            throw new IllegalStateException("The rows are closed.");
        }
        while (!current.hasNext()) {
            closeFile();
            if (!tasks.hasNext()) {
                return null;
            }
            ScanTask task = tasks.next();
            reader = RowFileReader.open(storage, task.file(), table.nameMapping());
            current = new TaskRows(task, reader);
        }
        return current.next();
    }

    @Override
    public void close() {
        closed = true;
        closeFile();
    }

    private void closeFile() {
        RowFileReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }

    private final class TaskRows extends RowIterator {
        private final ScanTask task;
        private final PositionSet hidden;
        private final List<Predicate<List<?>>> tests = new ArrayList<>();
        private final List<Field> fields;
        private final int[] derived;
        private final Iterator<List<@Nullable Object>> stored;
        private final Map<Integer, @Nullable Object> partition;
        private long position;

        TaskRows(ScanTask task, RowFileReader file) {
            this.task = task;
            hidden = deletes.positionsOf(task);
            ScanColumns columns = new ScanColumns(table, requested);
            tests.add(columns.filter(filter));
            task.deletesOf(FileContent.EQUALITY_DELETES).stream()
                    .collect(Collectors.groupingBy(
                            delete -> delete.scope().equalityIds(), LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .forEach(alike -> tests.add(notDeleted(columns, alike)));
            fields = columns.fields();
            derived = IntStream.range(0, fields.size())
                    .filter(i -> ReservedFields.isReserved(fields.get(i).id()))
                    .toArray();
            stored = file.rows(
                    fields,
                    table.layout(task.file().specId())
                            .identityValues(task.file().partition()));
            partition = partitionValues();
        }

        private Map<Integer, @Nullable Object> partitionValues() {
            Map<Integer, @Nullable Object> values = new HashMap<>();
            List<PartitionField> definitions = table.spec(task.file().specId()).fields();
            for (int i = 0; i < definitions.size(); i++) {
                values.put(definitions.get(i).id(), task.file().partition().get(i));
            }
            return values;
        }

        private Predicate<List<?>> notDeleted(ScanColumns columns, List<ContentFile> files) {
            Function<List<?>, List<@Nullable Object>> keyOf = columns.key(files.get(0));
            List<Set<List<@Nullable Object>>> keys =
                    files.stream().map(deletes::keysOf).toList();
            return row -> {
                List<@Nullable Object> key = keyOf.apply(row);
                for (Set<List<@Nullable Object>> deleted : keys) {
                    if (deleted.contains(key)) {
                        return false;
                    }
                }
                return true;
            };
        }

        @Override
        @Nullable
        List<@Nullable Object> fetch() {
            while (stored.hasNext()) {
                List<@Nullable Object> row = stored.next();
                long ordinal = position++;
                if (hidden.contains(ordinal)) {
                    continue;
                }
                for (int i : derived) {
                    row.set(i, reserved(fields.get(i), row.get(i), ordinal));
                }
                if (passes(row)) {
                    return row.size() == requested.size() ? row : row.subList(0, requested.size());
                }
            }
            DeleteFiles.requireRecordCount(task.file(), position);
            return null;
        }

        private boolean passes(List<?> row) {
            for (Predicate<List<?>> test : tests) {
                if (!test.test(row)) {
                    return false;
                }
            }
            return true;
        }

        private @Nullable Object reserved(Field field, @Nullable Object inFile, long ordinal) {
            int id = field.id();
            if (id == ReservedFields.FILE.id()) {
                return task.file().path();
            }
            if (id == ReservedFields.POSITION.id()) {
                return ordinal;
            }
            if (id == ReservedFields.SPEC_ID.id()) {
                return task.file().specId();
            }
            if (id == ReservedFields.PARTITION_ID) {
                return field.type().children().stream()
                        .map(part -> partition.get(part.id()))
                        .toList();
            }
            Long firstRowId = task.file().firstRowId();
            if (inFile != null || firstRowId == null) {
                return inFile;
            }
            if (id == ReservedFields.ROW_ID.id()) {
                return firstRowId + ordinal;
            }
            return id == ReservedFields.LAST_UPDATED.id() ? Long.valueOf(task.dataSequenceNumber()) : null;
        }
    }
}
