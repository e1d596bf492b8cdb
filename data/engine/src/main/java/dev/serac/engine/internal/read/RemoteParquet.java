package dev.serac.engine.internal.read;

import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.cache.CachedRanges;
import dev.serac.engine.internal.cache.FileCache;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.parquet.ParquetColumn;
import dev.serac.format.internal.parquet.ParquetFooter;
import dev.serac.format.internal.parquet.ParquetSlice;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The footer of a Parquet file in an object store, and the slices of the file that it leads to. */
final class RemoteParquet {
    /** Below this, one request for the whole file is quicker than one for the footer and one for the columns. */
    private static final int SMALL_FILE = 32 << 10;

    private static final int LEAST_TAIL = 4 << 10;
    private static final int MOST_TAIL = 1 << 20;

    private final FileCache cache;
    private final Storage storage;
    private final TableMetadata table;
    private final ContentFile file;
    private final long size;
    private final ParquetFooter footer;

    private RemoteParquet(FileCache cache, Storage storage, TableMetadata table, ContentFile file, long size) {
        this.cache = cache;
        this.storage = storage;
        this.table = table;
        this.file = file;
        this.size = size;
        this.footer = readFooter();
        FileGroups.requireRowCount(file, footer.recordCount());
    }

    /** Some writers have recorded wrong sizes, so the store is asked before a file counts as damaged. */
    static RemoteParquet open(Engine engine, TableMetadata table, ContentFile file) {
        Storage storage = engine.storage();
        try {
            return new RemoteParquet(engine.cache(), storage, table, file, file.sizeInBytes());
        } catch (DamagedFileException e) {
            long size = storage.size(file.path());
            if (size == file.sizeInBytes()) {
                throw e;
            }
            return new RemoteParquet(engine.cache(), storage, table, file, size);
        }
    }

    int rowGroupCount() {
        return footer.rowGroupCount();
    }

    long[] bytesByRowGroup(List<Field> wanted) {
        List<Integer> columns = positionsOf(wanted);
        return IntStream.range(0, rowGroupCount())
                .mapToLong(group -> new ParquetSlice(footer, group, group + 1, columns)
                        .chunks().stream().mapToLong(ParquetSlice.Chunk::length).sum())
                .toArray();
    }

    /** Only plain top-level columns count, whose statistics every writer gets right. */
    boolean mightMatch(int rowGroup, Expr filter) {
        ParquetFooter group = footer.rowGroup(rowGroup);
        return filter.mightMatch(condition -> {
            Field field = condition.field();
            ColumnStats stats = hasPlainOrder(field)
                    ? group.statistics(List.of(field), mapping()).get(field.id())
                    : null;
            if (stats == null) {
                return true;
            }
            Long nulls = stats.nulls();
            boolean allNull = nulls != null && nulls.equals(stats.values());
            return ValueRange.stored(
                            field.type(),
                            nulls == null || nulls > 0,
                            false,
                            !allNull,
                            encoded(stats.least()),
                            encoded(stats.greatest()))
                    .mightMatch(condition);
        });
    }

    RemoteFiles.Wanted slice(List<Field> wanted, ScanPart portion) {
        if (size <= SMALL_FILE && portion.fromGroup() == 0 && portion.toGroup() >= rowGroupCount()) {
            return new RemoteFiles.Wanted(
                    CachedRanges.of(storage, file.path(), version(), 0, size), 0, file.recordCount());
        }
        int[] matching = IntStream.range(portion.fromGroup(), Math.min(portion.toGroup(), rowGroupCount()))
                .filter(group -> mightMatch(group, portion.filter()))
                .toArray();
        int from = matching.length == 0 ? 0 : matching[0];
        int to = matching.length == 0 ? 0 : matching[matching.length - 1] + 1;
        List<Integer> columns = positionsOf(wanted);
        ParquetSlice slice = new ParquetSlice(footer, from, to, columns);
        List<CachedRanges.Range> ranges = slice.chunks().stream()
                .map(chunk -> new CachedRanges.Range(chunk.offset(), chunk.length()))
                .toList();
        if (ranges.stream()
                .anyMatch(
                        range -> range.offset() < 0 || range.length() < 0 || range.length() > size - range.offset())) {
            throw new DamagedFileException(file.path(), "its footer places a column outside the file");
        }
        CachedRanges.Splice splice = new CachedRanges.Splice(
                from + "-" + to,
                // Its share of the original, with one part for the schema. The cache takes the true size once it is
                // written.
                footer.length() * (to - from + 1L) / (rowGroupCount() + 1),
                portion.opened() != null
                        ? slice::footer
                        : lateFooter(cache, storage, table, file, size, from, to, columns));
        return new RemoteFiles.Wanted(
                new CachedRanges(storage, file.path(), version(), ranges, splice), slice.firstRow(), slice.rowCount());
    }

    /** Static, so that the parsed footers of many files are not held while they wait their turn. */
    private static CachedRanges.Footer lateFooter(
            FileCache cache,
            Storage storage,
            TableMetadata table,
            ContentFile file,
            long size,
            int from,
            int to,
            List<Integer> columns) {
        return (start, blank) -> new ParquetSlice(
                        new RemoteParquet(cache, storage, table, file, size).footer, from, to, columns)
                .footer(start, blank);
    }

    private ParquetFooter readFooter() {
        int guess =
                (int) Math.min(size, size <= SMALL_FILE ? size : Math.max(LEAST_TAIL, Math.min(size / 100, MOST_TAIL)));
        long tailStart = size - guess;
        byte[] tail = guess == 0 ? new byte[0] : cache.read(storage, file.path(), version(), tailStart, guess);
        return ParquetFooter.read(
                file.path(),
                size,
                (offset, length) -> offset >= tailStart
                        ? Arrays.copyOfRange(tail, (int) (offset - tailStart), (int) (offset - tailStart) + length)
                        : cache.read(storage, file.path(), version(), offset, length));
    }

    private List<Integer> positionsOf(List<Field> wanted) {
        List<ParquetColumn> columns = ParquetColumn.withIds(footer.columns(), mapping());
        Set<Integer> ids = wanted.stream().map(Field::id).collect(Collectors.toSet());
        return IntStream.range(0, columns.size())
                .filter(i -> ids.contains(columns.get(i).fieldId()))
                .boxed()
                .toList();
    }

    private NameMapping mapping() {
        return FileGroups.mappingOf(table, file);
    }

    private String version() {
        return String.valueOf(size);
    }

    private static boolean hasPlainOrder(Field field) {
        return !ReservedFields.isReserved(field.id())
                && switch (field.type().kind()) {
                    case BOOLEAN,
                            INT,
                            LONG,
                            DECIMAL,
                            DATE,
                            TIME,
                            TIMESTAMP,
                            TIMESTAMPTZ,
                            TIMESTAMP_NS,
                            TIMESTAMPTZ_NS,
                            STRING -> true;
                    default -> false;
                };
    }

    private static byte @Nullable [] encoded(@Nullable Object bound) {
        return bound == null ? null : ValueBytes.encode(bound);
    }
}
