package dev.serac.core.internal.data;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.MetricsPolicy;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.Field;
import dev.serac.schema.SortField;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to write new files.
 *
 * @param columns what each row holds, with {@link ReservedFields#LINEAGE} at the end where rows keep theirs
 * @param sortOrderId to record in the files; null when the keys are none of the table's orders
 * @param equalityIds the key fields, when the rows are equality deletes
 */
public record WriteSpec(
        TableMetadata table,
        FileContent content,
        List<Field> columns,
        int specId,
        List<SortField> sortKeys,
        @Nullable Integer sortOrderId,
        long targetFileSize,
        List<Integer> equalityIds) {

    /** New rows, laid out as the table asks. */
    public static WriteSpec forData(TableMetadata table) {
        SortOrder order = table.sortOrder();
        boolean sortable = order.fields().stream()
                .allMatch(key ->
                        key.sourceIds().size() == 1 && Transforms.kindOf(key.transform()) != Transforms.Kind.UNKNOWN);
        return new WriteSpec(
                table,
                FileContent.DATA,
                table.schema().columns(),
                table.layout(table.spec().id()).requireWritable().spec().id(),
                sortable ? order.fields() : List.of(),
                sortable ? order.id() : 0,
                table.get(TableProperties.TARGET_FILE_SIZE),
                List.of());
    }

    /** Rows that were in the table before, and keep their lineage in version 3. */
    public static WriteSpec forRewrite(TableMetadata table) {
        WriteSpec data = forData(table);
        return table.formatVersion() < 3
                ? data
                : data.withColumns(Stream.concat(data.columns.stream(), ReservedFields.LINEAGE.stream())
                        .toList());
    }

    public static WriteSpec forEqualityDeletes(TableMetadata table, List<Integer> keyIds, int specId) {
        return new WriteSpec(
                table,
                FileContent.EQUALITY_DELETES,
                Schemas.select(table.schema().columns(), keyIds),
                specId,
                List.of(),
                null,
                table.get(TableProperties.DELETE_TARGET_FILE_SIZE),
                keyIds);
    }

    public static WriteSpec forPositionDeletes(TableMetadata table, int specId) {
        List<SortField> keys = ReservedFields.POSITION_DELETE.stream()
                .map(field -> new SortField(List.of(field.id()), Transform.IDENTITY, true, true))
                .toList();
        return new WriteSpec(
                table,
                FileContent.POSITION_DELETES,
                ReservedFields.POSITION_DELETE,
                specId,
                keys,
                null,
                table.get(TableProperties.DELETE_TARGET_FILE_SIZE),
                List.of());
    }

    public FileFormat format() {
        String data = table.get(TableProperties.WRITE_FORMAT);
        return FileFormat.of(
                content == FileContent.DATA ? data : table.get(TableProperties.DELETE_FORMAT.withDefault(data)));
    }

    public PartitionLayout layout() {
        return table.layout(specId).requireWritable();
    }

    public WriteSpec withColumns(List<Field> others) {
        return new WriteSpec(table, content, others, specId, sortKeys, sortOrderId, targetFileSize, equalityIds);
    }

    public WriteSpec withSpec(int otherSpecId) {
        return new WriteSpec(table, content, columns, otherSpecId, sortKeys, sortOrderId, targetFileSize, equalityIds);
    }

    public WriteSpec sortedBy(List<SortField> keys, @Nullable Integer orderId) {
        return new WriteSpec(table, content, columns, specId, keys, orderId, targetFileSize, equalityIds);
    }

    public WriteSpec withTargetFileSize(long bytes) {
        return new WriteSpec(table, content, columns, specId, sortKeys, sortOrderId, bytes, equalityIds);
    }

    public MetricsPolicy metricsPolicy() {
        return new MetricsPolicy(columns, table.properties(), table.sortOrder());
    }

    /** The manifest entry of a file that was written this way. */
    public ContentFile describe(String location, Partition partition, long size, FileSummary summary) {
        Metrics metrics = metricsPolicy().apply(summary.statistics());
        return new ContentFile(
                content,
                location,
                format(),
                partition,
                summary.recordCount(),
                size,
                metrics,
                new ContentFile.Layout(summary.splitOffsets(), sortOrderId, null),
                new ContentFile.DeleteScope(equalityIds, null, null, null),
                null);
    }
}
