package dev.serac.rows.internal;

import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.schema.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The delete files of one scan. Each is read once, and kept until the last task that needs it. */
final class DeleteFiles {
    private final Storage storage;
    private final TableMetadata table;
    private final Set<String> dataFiles = new HashSet<>();
    private final Map<ContentFile.Key, Integer> uses = new HashMap<>();
    private final Map<ContentFile.Key, Map<String, PositionSet>> positions = new HashMap<>();
    private final Map<ContentFile.Key, Set<List<@Nullable Object>>> keys = new HashMap<>();

    DeleteFiles(Storage storage, TableMetadata table, List<ScanTask> tasks) {
        this.storage = storage;
        this.table = table;
        for (ScanTask task : tasks) {
            dataFiles.add(task.file().path());
            task.deletes().forEach(delete -> uses.merge(delete.file().key(), 1, Integer::sum));
        }
    }

    static Map<String, PositionSet> readPositions(Storage storage, ContentFile delete, Predicate<String> dataFiles) {
        Map<String, PositionSet> found = new LinkedHashMap<>();
        String target = delete.target();
        if (target != null && !dataFiles.test(target)) {
            return found;
        }
        if (delete.isVector()) {
            if (target == null) {
                throw new DamagedFileException(delete.path(), "a deletion vector's manifest entry names no data file");
            }
            return Map.of(target, PositionDeletes.readVector(storage, delete));
        }
        try (RowFileReader reader =
                RowFileReader.open(storage, delete, NameMapping.of(ReservedFields.POSITION_DELETE))) {
            readAll(reader, delete, ReservedFields.POSITION_DELETE, row -> {
                if (!(row.get(0) instanceof String path && row.get(1) instanceof Long position) || position < 0) {
                    throw new DamagedFileException(delete.path(), "a position delete has no path or no valid position");
                }
                if (dataFiles.test(path)) {
                    found.computeIfAbsent(path, first -> new PositionSet()).add(position);
                }
            });
        }
        return found;
    }

    /** The positions that are hidden in a task's file. Ask once for each task. */
    PositionSet positionsOf(ScanTask task) {
        PositionSet hidden = new PositionSet();
        for (ContentFile delete : task.deletesOf(FileContent.POSITION_DELETES)) {
            Optional.ofNullable(take(positions, delete, () -> readPositions(storage, delete, dataFiles::contains))
                            .get(task.file().path()))
                    .ifPresent(hidden::addAll);
        }
        return hidden;
    }

    /** The keys of an equality delete file, in the order of its ids. Ask once for each task that has the file. */
    Set<List<@Nullable Object>> keysOf(ContentFile delete) {
        return take(keys, delete, () -> {
            ScanColumns columns = new ScanColumns(table, List.of());
            Function<List<?>, List<@Nullable Object>> keyOf = columns.key(delete);
            Set<List<@Nullable Object>> found = new HashSet<>();
            try (RowFileReader reader = RowFileReader.open(storage, delete, table.nameMapping())) {
                for (int id : delete.scope().equalityIds()) {
                    if (FieldPath.find(reader.fields(), id).isEmpty()) {
                        throw new DamagedFileException(delete.path(), "it lacks its key field with the id " + id);
                    }
                }
                readAll(reader, delete, columns.fields(), row -> found.add(keyOf.apply(row)));
            }
            return found;
        });
    }

    static void requireRecordCount(ContentFile file, long rows) {
        if (rows != file.recordCount()) {
            throw new DamagedFileException(
                    file.path(), "it has " + rows + " rows, where its manifest records " + file.recordCount());
        }
    }

    private static void readAll(RowFileReader reader, ContentFile file, List<Field> fields, Consumer<List<?>> action) {
        long count = 0;
        for (Iterator<List<@Nullable Object>> rows = reader.rows(fields, Map.of()); rows.hasNext(); count++) {
            action.accept(rows.next());
        }
        requireRecordCount(file, count);
    }

    private <T> T take(Map<ContentFile.Key, T> kept, ContentFile delete, Supplier<T> read) {
        T content = kept.computeIfAbsent(delete.key(), first -> read.get());
        if (uses.merge(delete.key(), -1, Integer::sum) == 0) {
            kept.remove(delete.key());
        }
        return content;
    }
}
