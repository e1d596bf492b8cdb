package dev.serac.explorer.internal.view;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a table's or view's metadata file says by itself. */
public final class TableJson {
    private static final int MOST_LISTED = 100;

    private TableJson() {}

    public static Map<String, @Nullable Object> summary(TableMetadata table) {
        Snapshot current = table.currentSnapshot().orElse(null);
        return Json.object(
                "formatVersion", table.formatVersion(),
                "metadataFile", table.fileLocation(),
                "updated", table.lastUpdatedMs(),
                "comment", table.properties().get(TableProperties.COMMENT.name()),
                "snapshots", table.snapshots().size(),
                "current", current == null ? null : SnapshotViewJson.mention(current),
                "totals",
                        current == null
                                ? Json.object("rows", 0, "bytes", 0, "dataFiles", 0, "deleteFiles", 0)
                                : SnapshotViewJson.totals(current));
    }

    public static Map<String, @Nullable Object> metadata(OpenTable open) {
        TableMetadata table = open.metadata();
        List<TableMetadata.MetadataLogEntry> log = new ArrayList<>(table.metadataLog());
        Collections.reverse(log);
        return Json.object(
                "fields",
                        Texts.fields(
                                "format-version", table.formatVersion(),
                                "table-uuid", table.uuid(),
                                "location", table.location(),
                                "last-updated-ms", table.lastUpdatedMs(),
                                "last-sequence-number", table.lastSequenceNumber(),
                                "current-snapshot-id",
                                        table.currentSnapshot()
                                                .map(Snapshot::id)
                                                .orElse(null),
                                "current-schema-id", table.schema().id(),
                                "default-spec-id", table.spec().id(),
                                "default-sort-order-id", table.sortOrder().id(),
                                "last-column-id", table.lastColumnId(),
                                "last-partition-id", table.lastPartitionId(),
                                "next-row-id", table.formatVersion() < 3 ? null : table.nextRowId()),
                "properties", new TreeMap<>(table.properties()),
                "refs",
                        table.refs().entrySet().stream()
                                .map(ref -> ref(open, ref.getKey(), ref.getValue()))
                                .toList(),
                "statistics",
                        Stream.concat(table.statistics().stream(), table.partitionStatistics().stream())
                                .limit(MOST_LISTED)
                                .map(file -> Json.object(
                                        "path", file.path(),
                                        "bytes", file.sizeInBytes(),
                                        "snapshot", open.mention(file.snapshotId())))
                                .toList(),
                "earlier",
                        log.stream()
                                .limit(MOST_LISTED)
                                .map(entry -> Json.object("path", entry.location(), "time", entry.timestampMs()))
                                .toList());
    }

    public static Map<String, @Nullable Object> view(ViewMetadata view) {
        ViewMetadata.Definition definition = view.definition();
        return Json.object(
                "sql", definition.sqlByDialect(),
                "columns", columns(definition.schema().columns()),
                "properties", new TreeMap<>(view.properties()),
                "fields",
                        Texts.fields(
                                "metadata-location", view.fileLocation(),
                                "location", view.location(),
                                "default-catalog", definition.defaultCatalog(),
                                "default-namespace", String.join(".", definition.defaultNamespace())));
    }

    public static List<Map<String, @Nullable Object>> columns(List<Field> columns) {
        return columns.stream()
                .map(column ->
                        Json.object("name", column.name(), "type", column.type().toString(), "doc", column.doc()))
                .toList();
    }

    private static Map<String, @Nullable Object> ref(OpenTable table, String name, SnapshotRef ref) {
        return Json.object(
                "name", name,
                "type", ref.type(),
                "snapshot", table.mention(ref.snapshotId()),
                "retention",
                        Texts.fields(
                                "max-ref-age-ms", ref.maxRefAgeMs(),
                                "min-snapshots-to-keep", ref.minSnapshotsToKeep(),
                                "max-snapshot-age-ms", ref.maxSnapshotAgeMs()));
    }
}
