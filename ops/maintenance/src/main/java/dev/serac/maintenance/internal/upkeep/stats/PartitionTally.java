package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.json.Portable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a partition statistics file, while it is counted. */
final class PartitionTally implements Portable {
    private final long[] records = new long[FileContent.values().length];
    private final long[] files = new long[FileContent.values().length];
    private int vectors;
    private long dataBytes;
    private @Nullable LastUpdate lastUpdate;

    private record LastUpdate(long timestampMs, long id) {}

    /** The file's columns, with the ids and in the order of the spec. */
    static List<Field> columns(Type partition, int formatVersion) {
        boolean third = formatVersion >= 3;
        List<Field> columns = new ArrayList<>(List.of(
                Field.required("partition", partition).withId(1),
                Field.required("spec_id", Types.INT).withId(2),
                Field.required("data_record_count", Types.LONG).withId(3),
                Field.required("data_file_count", Types.INT).withId(4),
                Field.required("total_data_file_size_in_bytes", Types.LONG).withId(5),
                Field.optional("position_delete_record_count", Types.LONG)
                        .withId(6)
                        .withRequired(third),
                Field.optional("position_delete_file_count", Types.INT)
                        .withId(7)
                        .withRequired(third),
                Field.optional("equality_delete_record_count", Types.LONG)
                        .withId(8)
                        .withRequired(third),
                Field.optional("equality_delete_file_count", Types.INT)
                        .withId(9)
                        .withRequired(third),
                Field.optional("total_record_count", Types.LONG).withId(10),
                Field.optional("last_updated_at", Types.LONG).withId(11),
                Field.optional("last_updated_snapshot_id", Types.LONG).withId(12)));
        if (third) {
            columns.add(Field.required("dv_count", Types.INT).withId(13));
        }
        return columns;
    }

    /** @param snapshot the one that added or removed the entry; null when it has expired */
    void add(ManifestEntry entry, @Nullable Snapshot snapshot) {
        ContentFile file = entry.file();
        if (entry.isLive()) {
            records[file.content().id()] += file.recordCount();
            files[file.content().id()] += file.isVector() ? 0 : 1;
            vectors += file.isVector() ? 1 : 0;
            dataBytes += file.isData() ? file.sizeInBytes() : 0;
        }
        updatedBy(snapshot == null ? null : new LastUpdate(snapshot.timestampMs(), snapshot.id()));
    }

    PartitionTally plus(PartitionTally other) {
        for (int i = 0; i < records.length; i++) {
            records[i] += other.records[i];
            files[i] += other.files[i];
        }
        vectors += other.vectors;
        dataBytes += other.dataBytes;
        updatedBy(other.lastUpdate);
        return this;
    }

    /** The exact row count stays unknown: it takes reading data, or trusting that no vector has outlived its data file. */
    List<@Nullable Object> row(List<@Nullable Object> partition, int specId, int formatVersion) {
        int data = FileContent.DATA.id();
        int positions = FileContent.POSITION_DELETES.id();
        int equalities = FileContent.EQUALITY_DELETES.id();
        List<@Nullable Object> row = Arrays.asList(
                partition,
                specId,
                records[data],
                (int) files[data],
                dataBytes,
                records[positions],
                (int) files[positions],
                records[equalities],
                (int) files[equalities],
                null,
                lastUpdate == null ? null : lastUpdate.timestampMs(),
                lastUpdate == null ? null : lastUpdate.id(),
                vectors);
        return formatVersion >= 3 ? row : row.subList(0, row.size() - 1);
    }

    private void updatedBy(@Nullable LastUpdate snapshot) {
        if (snapshot != null && (lastUpdate == null || snapshot.timestampMs() > lastUpdate.timestampMs())) {
            lastUpdate = snapshot;
        }
    }
}
