package dev.serac.core.internal.data;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.schema.Field;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The port to what reads and writes data files. Rows are lists of internal values. Thread-safe.
 *
 * <p>A write that fails leaves no file. The caller closes the streams.
 */
public interface DataEngine {
    /**
     * The rows that deletes do not hide and that pass the filter.
     *
     * @param columns top-level fields of one of the table's schemas, and {@link ReservedFields}
     */
    Stream<List<@Nullable Object>> read(TableMetadata table, List<ScanTask> tasks, List<Field> columns, Expr filter);

    List<ContentFile> write(WriteSpec spec, Iterator<List<@Nullable Object>> rows);

    /** The positions that vectors and position delete files hide, by data file, for the data files that pass a test. */
    Map<String, PositionSet> readPositions(
            TableMetadata table, Collection<ContentFile> deletes, Predicate<String> dataFiles);

    /** An engine that may be slower to start, and is quicker for each small file. */
    default DataEngine forManySmallFiles() {
        return this;
    }

    /** Writes sorted position delete files for data files of one partition. */
    List<ContentFile> writePositions(TableMetadata table, Partition partition, Map<String, PositionSet> positions);
}
