package dev.serac.rows.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads and writes a table's files in plain Java, on the caller's thread. It does not sort. */
public final class RowsEngine implements DataEngine {
    private final Storage storage;
    private final Environment environment;

    public RowsEngine(Storage storage, Environment environment) {
        this.storage = storage;
        this.environment = environment;
    }

    @Override
    public Stream<List<@Nullable Object>> read(
            TableMetadata table, List<ScanTask> tasks, List<Field> columns, Expr filter) {
        ScannedRows rows = new ScannedRows(storage, table, tasks, columns, filter);
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                .onClose(rows::close);
    }

    @Override
    public List<ContentFile> write(WriteSpec spec, Iterator<List<@Nullable Object>> rows) {
        PartitionLayout layout = spec.layout();
        if (spec.format() == FileFormat.PARQUET
                && spec.table().get(TableProperties.SHRED_VARIANTS)
                && Schemas.hasVariant(spec.columns())) {
            environment
                    .notices()
                    .accept("'" + TableProperties.SHRED_VARIANTS.name()
                            + "' needs the native engine, so these variants are stored whole.");
        }
        WriteSpec unsorted = spec.sortedBy(List.of(), spec.content() == FileContent.DATA ? 0 : null);
        return new FanOutWriter(storage, environment, unsorted, row -> layout.partitionOf(spec.columns(), row))
                .write(rows);
    }

    @Override
    public Map<String, PositionSet> readPositions(
            TableMetadata table, Collection<ContentFile> deletes, Predicate<String> dataFiles) {
        Map<String, PositionSet> positions = new LinkedHashMap<>();
        for (ContentFile delete : deletes) {
            DeleteFiles.readPositions(storage, delete, dataFiles)
                    .forEach((path, more) -> positions.merge(path, more, PositionSet::addAll));
        }
        return positions;
    }

    @Override
    public List<ContentFile> writePositions(
            TableMetadata table, Partition partition, Map<String, PositionSet> positions) {
        Iterator<String> paths =
                positions.keySet().stream().sorted(Values::compare).iterator();
        RowIterator rows = new RowIterator() {
            private String path = "";
            private Iterator<Long> remaining = Collections.emptyIterator();

            @Override
            @Nullable
            List<@Nullable Object> fetch() {
                while (!remaining.hasNext() && paths.hasNext()) {
                    path = paths.next();
                    remaining = requireNonNull(positions.get(path)).stream().iterator();
                }
                return remaining.hasNext() ? Arrays.asList(path, remaining.next()) : null;
            }
        };
        return new FanOutWriter(
                        storage, environment, WriteSpec.forPositionDeletes(table, partition.specId()), row -> partition)
                .write(rows);
    }
}
