package dev.serac.format.internal.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON of snapshots and of what points to them: references and statistics files. */
public final class SnapshotJson {
    private static final Set<String> SNAPSHOT_FIELDS = Set.of(
            "snapshot-id",
            "parent-snapshot-id",
            "sequence-number",
            "timestamp-ms",
            "manifest-list",
            "manifests",
            "summary",
            "schema-id",
            "first-row-id",
            "added-rows");
    private static final Set<String> STATISTICS_FIELDS = Set.of("snapshot-id", "statistics-path", "file-size-in-bytes");

    private SnapshotJson() {}

    public static Snapshot readSnapshot(JsonObject json) {
        boolean inPlace = !json.has("manifest-list") && json.has("manifests");
        return new Snapshot(
                json.longValue("snapshot-id"),
                json.optionalLong("parent-snapshot-id"),
                requireNonNullElse(json.optionalLong("sequence-number"), 0L),
                json.longValue("timestamp-ms"),
                inPlace ? null : json.string("manifest-list"),
                inPlace ? json.strings("manifests") : List.of(),
                json.stringMap("summary"),
                json.optionalInt("schema-id"),
                json.has("first-row-id")
                        ? new Snapshot.RowIds(
                                json.longValue("first-row-id"), requireNonNullElse(json.optionalLong("added-rows"), 0L))
                        : null,
                json.others(SNAPSHOT_FIELDS));
    }

    /** @param sequenced false in format version 1, which has no sequence numbers */
    public static Map<String, @Nullable Object> write(Snapshot snapshot, boolean sequenced) {
        Snapshot.RowIds rowIds = snapshot.rowIds();
        Map<String, @Nullable Object> json = Json.object(
                "sequence-number",
                sequenced ? snapshot.sequenceNumber() : null,
                "snapshot-id",
                snapshot.id(),
                "parent-snapshot-id",
                snapshot.parentId(),
                "timestamp-ms",
                snapshot.timestampMs(),
                "summary",
                snapshot.summary().isEmpty() ? null : snapshot.summary(),
                "manifest-list",
                snapshot.manifestList(),
                "manifests",
                snapshot.manifestList() == null ? snapshot.manifests() : null,
                "schema-id",
                snapshot.schemaId(),
                "first-row-id",
                rowIds == null ? null : rowIds.first(),
                "added-rows",
                rowIds == null ? null : rowIds.count());
        json.putAll(snapshot.unknownFields());
        return json;
    }

    public static SnapshotRef readRef(JsonObject json) {
        String type = json.string("type").toLowerCase(Locale.ROOT);
        if (!type.equals("branch") && !type.equals("tag")) {
            throw json.damaged("type", "must be branch or tag");
        }
        return new SnapshotRef(
                json.longValue("snapshot-id"),
                type.equals("branch"),
                json.optionalLong("max-ref-age-ms"),
                json.optionalInt("min-snapshots-to-keep"),
                json.optionalLong("max-snapshot-age-ms"));
    }

    public static Map<String, @Nullable Object> write(SnapshotRef ref) {
        return Json.object(
                "snapshot-id", ref.snapshotId(),
                "type", ref.type(),
                "min-snapshots-to-keep", ref.minSnapshotsToKeep(),
                "max-snapshot-age-ms", ref.maxSnapshotAgeMs(),
                "max-ref-age-ms", ref.maxRefAgeMs());
    }

    public static StatisticsFile readStatistics(JsonObject json) {
        return new StatisticsFile(
                json.longValue("snapshot-id"),
                json.string("statistics-path"),
                json.longValue("file-size-in-bytes"),
                json.others(STATISTICS_FIELDS));
    }

    public static Map<String, @Nullable Object> write(StatisticsFile file) {
        Map<String, @Nullable Object> json = Json.object(
                "snapshot-id", file.snapshotId(),
                "statistics-path", file.path(),
                "file-size-in-bytes", file.sizeInBytes());
        json.putAll(file.details());
        return json;
    }
}
