package dev.serac.explorer.internal.view;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot in a word, in a line, and in full. */
public final class SnapshotViewJson {
    private SnapshotViewJson() {}

    static Map<String, @Nullable Object> mention(Snapshot snapshot) {
        return Json.object(
                "id", Texts.id(snapshot.id()),
                "sequence", Texts.id(snapshot.sequenceNumber()),
                "operation", snapshot.operation(),
                "time", snapshot.timestampMs());
    }

    static Map<String, @Nullable Object> line(TableMetadata table, Snapshot snapshot) {
        Map<String, @Nullable Object> line = mention(snapshot);
        line.putAll(Json.object(
                "refs",
                        table.refs().entrySet().stream()
                                .filter(ref -> ref.getValue().snapshotId() == snapshot.id())
                                .map(ref -> Json.object(
                                        "name",
                                        ref.getKey(),
                                        "type",
                                        ref.getValue().type()))
                                .toList(),
                "addedRows", snapshot.count("added-records"),
                "removedRows", snapshot.count("deleted-records"),
                "addedFiles", snapshot.count("added-data-files"),
                "removedFiles", snapshot.count("deleted-data-files"),
                "addedDeletes", snapshot.count("added-delete-files"),
                "removedDeletes", snapshot.count("removed-delete-files")));
        return line;
    }

    /** What the writer's summary says of the whole table. */
    static Map<String, @Nullable Object> totals(Snapshot snapshot) {
        return Json.object(
                "rows", snapshot.count("total-records"),
                "bytes", snapshot.count("total-files-size"),
                "dataFiles", snapshot.count("total-data-files"),
                "deleteFiles", snapshot.count("total-delete-files"));
    }

    public static Map<String, @Nullable Object> of(OpenTable table, Snapshot snapshot) {
        TableMetadata metadata = table.metadata();
        List<Snapshot> main =
                metadata.ancestry(metadata.currentSnapshot().map(Snapshot::id).orElse(null));
        Snapshot.RowIds rowIds = snapshot.rowIds();
        Map<String, @Nullable Object> json = line(metadata, snapshot);
        json.putAll(Json.object(
                "parent", table.mention(snapshot.parentId()),
                "behindMain", main.stream().map(Snapshot::id).toList().indexOf(snapshot.id()),
                "summary", snapshot.summary(),
                "fields",
                        Texts.fields(
                                "snapshot-id", snapshot.id(),
                                "parent-snapshot-id", snapshot.parentId(),
                                "sequence-number", snapshot.sequenceNumber(),
                                "timestamp-ms", snapshot.timestampMs(),
                                "schema-id", snapshot.schemaId(),
                                "first-row-id", rowIds == null ? null : rowIds.first(),
                                "added-rows", rowIds == null ? null : rowIds.count(),
                                "manifest-list", snapshot.manifestList())));
        return json;
    }
}
