package dev.serac.explorer.internal.view;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a table, and the storage that holds only its files. */
public record OpenTable(
        TableName name, TableMetadata metadata, Storage storage, Environment environment, RecentEntries recent) {
    Manifests manifests() {
        return new Manifests(metadata, storage);
    }

    /** Null for a snapshot that has expired. */
    @Nullable
    Map<String, @Nullable Object> mention(@Nullable Long snapshotId) {
        return metadata.findSnapshot(snapshotId).map(SnapshotViewJson::mention).orElse(null);
    }

    String columnName(int fieldId) {
        return metadata.findField(fieldId).map(FieldPath::dotted).orElse("field " + fieldId);
    }
}
