package dev.serac.core.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the delete files that apply to a data file, by the spec's rules of scope. Thread-safe. */
public final class DeleteIndex {
    private final TableMetadata table;
    private final Map<String, List<ManifestEntry>> byDataFile = new HashMap<>();
    private final Map<Partition, List<ManifestEntry>> byPartition = new HashMap<>();
    private final List<ManifestEntry> global = new ArrayList<>();
    private final Map<Integer, Field> keyFields = new HashMap<>();

    public DeleteIndex(TableMetadata table, List<ManifestEntry> deletes) {
        this.table = table;
        for (ManifestEntry entry : deletes) {
            ContentFile delete = entry.file();
            String target = delete.target();
            if (target != null) {
                byDataFile.computeIfAbsent(target, path -> new ArrayList<>()).add(entry);
            } else if (isGlobal(table, delete)) {
                global.add(entry);
            } else {
                byPartition
                        .computeIfAbsent(delete.partition(), partition -> new ArrayList<>())
                        .add(entry);
            }
            delete.scope().equalityIds().forEach(id -> keyFields.computeIfAbsent(id, this::keyField));
        }
    }

    /** Equality deletes without a partition reach every partition. */
    public static boolean isGlobal(TableMetadata table, ContentFile delete) {
        return delete.content() == FileContent.EQUALITY_DELETES
                && table.spec(delete.specId()).isUnpartitioned();
    }

    /** The fields whose statistics let {@link #applyingTo} rule equality deletes out. */
    public IntStream keyFieldIds() {
        return keyFields.keySet().stream().mapToInt(Integer::intValue);
    }

    public List<ManifestEntry> applyingTo(ContentFile data, long dataSequenceNumber) {
        if (byDataFile.isEmpty() && byPartition.isEmpty() && global.isEmpty()) {
            return List.of();
        }
        List<ManifestEntry> found = new ArrayList<>();
        for (List<ManifestEntry> candidates : List.of(
                byDataFile.getOrDefault(data.path(), List.of()),
                byPartition.getOrDefault(data.partition(), List.of()),
                global)) {
            for (ManifestEntry delete : candidates) {
                if (applies(delete, data, dataSequenceNumber)) {
                    found.add(delete);
                }
            }
        }
        // A vector holds all that the file's older position deletes did.
        if (found.stream().anyMatch(delete -> delete.file().isVector())) {
            found.removeIf(delete -> delete.file().content() == FileContent.POSITION_DELETES
                    && !delete.file().isVector());
        }
        return List.copyOf(found);
    }

    private boolean applies(ManifestEntry entry, ContentFile data, long dataSequenceNumber) {
        ContentFile delete = entry.file();
        if (delete.content() == FileContent.POSITION_DELETES) {
            return dataSequenceNumber <= entry.dataSequenceNumber()
                    && (delete.target() != null
                            || delete.metrics()
                                    .range(ReservedFields.DELETE_PATH)
                                    .mightMatch(
                                            Condition.of(ReservedFields.DELETE_PATH, Condition.Op.IN, data.path())));
        }
        return dataSequenceNumber < entry.dataSequenceNumber()
                && delete.scope().equalityIds().stream()
                        .allMatch(id -> mayShareKey(requireNonNull(keyFields.get(id)), delete, data));
    }

    private boolean mayShareKey(Field key, ContentFile delete, ContentFile data) {
        ValueRange deleted = delete.metrics().range(key);
        ValueRange stored = data.metrics().range(key);
        boolean nested = table.schema().columns().stream().noneMatch(column -> column.id() == key.id());
        if (nested
                || (deleted.nulls() && stored.nulls())
                || (deleted.nans() && stored.nans())
                || Values.isShape(key.type())) {
            return true;
        }
        return deleted.others()
                && stored.others()
                && !isBelow(deleted.upper(), stored.lower())
                && !isBelow(stored.upper(), deleted.lower());
    }

    private static boolean isBelow(@Nullable Object upper, @Nullable Object lower) {
        return upper != null && lower != null && Values.compare(upper, lower) < 0;
    }

    private Field keyField(int id) {
        return table.findField(id)
                .map(FieldPath::leaf)
                .orElseThrow(() -> new DamagedFileException(
                        String.valueOf(table.fileLocation()),
                        "equality deletes use the field id " + id + ", which none of its schemas has"));
    }
}
