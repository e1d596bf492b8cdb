package dev.serac.maintenance.internal.upkeep.adopt;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.value.Names;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partition spec of a table that a folder's partitions follow. */
final class FolderPartitions {
    private final TableMetadata table;
    private final PartitionSpec spec;
    private final List<String> keys;

    FolderPartitions(TableMetadata table, HiveFolder folder) {
        this.table = table;
        this.keys = folder.keys();
        this.spec = Stream.concat(Stream.of(table.spec()), table.specs().values().stream())
                .filter(this::follows)
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException(
                                folder.location()
                                        + (keys.isEmpty() ? " has no partition folders" : " is partitioned by " + keys)
                                        + ", and the table has no partition spec of just those columns, as they are. Its files cannot be added in place: partition the table alike, or load the rows with INSERT."));
    }

    List<Integer> sourceIds() {
        return valued(spec).map(PartitionField::sourceId).toList();
    }

    /** Checks the file's own values of the partition's columns too, where it has any. Queries would miss rows that differ. */
    Partition of(HiveFolder.Member file, FileSummary summary) {
        List<@Nullable Object> values = new ArrayList<>();
        for (PartitionField field : spec.fields()) {
            if (field.transform().equals(Transform.VOID)) {
                values.add(null);
                continue;
            }
            Field column = table.schema().field(field.sourceId()).orElseThrow();
            String text = file.values().get(keyOf(field));
            Object value = HiveValues.parse(column, text, file.location());
            if (value == null && column.required()) {
                throw new InvalidInputException(file.location() + " lies in the partition for NULL, but the column '"
                        + column.name() + "' is required. Make it optional.");
            }
            ColumnStats stats = summary.statistics().get(column.id());
            if (stats != null && summary.recordCount() > 0 && !holdsOnly(stats, value, summary.recordCount())) {
                throw new InvalidInputException(file.location() + " has rows whose '" + column.name()
                        + "' is not its folder's '" + text + "'. Load the rows with INSERT.");
            }
            values.add(value);
        }
        return new Partition(spec.id(), values);
    }

    private static boolean holdsOnly(ColumnStats stats, @Nullable Object value, long rows) {
        if (value == null || Values.isNaN(value)) {
            return Objects.equals(value == null ? stats.nulls() : stats.nans(), rows);
        }
        return Objects.equals(stats.nulls(), 0L)
                && requireNonNullElse(stats.nans(), 0L) == 0
                && Stream.<@Nullable Object>of(stats.least(), stats.greatest())
                        .allMatch(bound -> bound != null && Values.compare(bound, value) == 0);
    }

    private boolean follows(PartitionSpec candidate) {
        return valued(candidate).allMatch(field -> field.transform().equals(Transform.IDENTITY) && keyOf(field) >= 0)
                && valued(candidate).map(this::keyOf).distinct().count() == keys.size();
    }

    /** By the name of the column, or else of the partition field, which stays when the column is renamed. */
    private int keyOf(PartitionField field) {
        return table.schema()
                .field(field.sourceId())
                .flatMap(column -> Names.match(column.name(), keys).or(() -> Names.match(field.name(), keys)))
                .map(keys::indexOf)
                .orElse(-1);
    }

    private static Stream<PartitionField> valued(PartitionSpec spec) {
        return spec.fields().stream().filter(field -> !field.transform().equals(Transform.VOID));
    }
}
