package dev.serac.maintenance.internal.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ContentFileJson;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts that the JSON forms of tasks share. */
final class TaskJson {
    private TaskJson() {}

    static Map<String, @Nullable Object> write(String type, TableMetadata table, @Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> json = Json.object("type", type, "metadata", MetadataWriter.toTree(table));
        json.putAll(Json.object(namesAndValues));
        return json;
    }

    static TableMetadata table(JsonObject json) {
        return MetadataReader.read(Json.write(json.raw("metadata")).getBytes(UTF_8), "The table of a task");
    }

    static List<Map<String, @Nullable Object>> write(TableMetadata table, List<ContentFile> files) {
        return files.stream()
                .map(file -> ContentFileJson.write(file, table.layout(file.specId())))
                .toList();
    }

    static List<ContentFile> files(TableMetadata table, List<JsonObject> json) {
        return json.stream()
                .map(file -> ContentFileJson.read(file, table::layout))
                .toList();
    }

    /** All that reading a manifest's entries takes. */
    static Map<String, @Nullable Object> write(ManifestFile manifest) {
        ManifestFile.Counts counts = manifest.counts();
        return Json.object(
                "path",
                manifest.path(),
                "length",
                manifest.length(),
                "partition-spec-id",
                manifest.specId(),
                "holds-deletes",
                manifest.holdsDeletes(),
                "sequence-number",
                manifest.sequenceNumber(),
                "min-sequence-number",
                manifest.minSequenceNumber(),
                "added-snapshot-id",
                manifest.addedSnapshotId(),
                "files",
                counts == null ? null : List.of(counts.addedFiles(), counts.existingFiles(), counts.deletedFiles()),
                "rows",
                counts == null ? null : List.of(counts.addedRows(), counts.existingRows(), counts.deletedRows()),
                "first-row-id",
                manifest.firstRowId());
    }

    static ManifestFile manifest(JsonObject json) {
        ManifestFile.Counts counts = null;
        if (json.has("files")) {
            List<Integer> files = json.ints("files");
            List<Long> rows = json.longs("rows");
            counts = new ManifestFile.Counts(
                    files.get(0), files.get(1), files.get(2), rows.get(0), rows.get(1), rows.get(2));
        }
        return new ManifestFile(
                json.string("path"),
                json.longValue("length"),
                json.intValue("partition-spec-id"),
                json.bool("holds-deletes"),
                json.longValue("sequence-number"),
                json.longValue("min-sequence-number"),
                json.longValue("added-snapshot-id"),
                counts,
                List.of(),
                null,
                json.optionalLong("first-row-id"));
    }
}
