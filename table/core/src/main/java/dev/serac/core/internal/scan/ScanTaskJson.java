package dev.serac.core.internal.scan;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ContentFileJson;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The REST spec's JSON form of scan tasks, with the sequence numbers that equality deletes and row lineage need. */
public final class ScanTaskJson {
    private ScanTaskJson() {}

    public static Map<String, @Nullable Object> write(TableMetadata table, List<ScanTask> tasks) {
        return write(table, tasks, null);
    }

    /** A delete file that several tasks share is written once. */
    public static Map<String, @Nullable Object> write(
            TableMetadata table, List<ScanTask> tasks, Json.@Nullable Raw residual) {
        Map<Integer, PartitionLayout> layouts = new HashMap<>();
        Function<ContentFile, Map<String, @Nullable Object>> form =
                file -> ContentFileJson.write(file, layouts.computeIfAbsent(file.specId(), table::layout));
        Map<ContentFile.Key, Integer> places = new HashMap<>();
        List<Object> deletes = new ArrayList<>();
        List<Object> scans = new ArrayList<>();
        for (ScanTask task : tasks) {
            for (ManifestEntry delete : task.deletes()) {
                if (places.putIfAbsent(delete.file().key(), deletes.size()) == null) {
                    Map<String, @Nullable Object> json = form.apply(delete.file());
                    json.put("data-sequence-number", delete.dataSequenceNumber());
                    deletes.add(json);
                }
            }
            scans.add(Json.object(
                    "data-file",
                    form.apply(task.file()),
                    "data-sequence-number",
                    task.dataSequenceNumber(),
                    "residual-filter",
                    residual,
                    "delete-file-references",
                    task.deletes().stream()
                            .map(delete -> places.get(delete.file().key()))
                            .toList()));
        }
        return Json.object("delete-files", deletes, "file-scan-tasks", scans);
    }

    /** The entries of the delete files do not tell which commit added them. */
    public static List<ScanTask> read(TableMetadata table, JsonObject json) {
        Map<Integer, PartitionLayout> known = new HashMap<>();
        IntFunction<PartitionLayout> layouts = id -> known.computeIfAbsent(id, table::layout);
        List<ManifestEntry> deletes = json.optionalObjects("delete-files").stream()
                .map(delete -> ManifestEntry.added(
                        ManifestEntry.UNASSIGNED,
                        delete.longValue("data-sequence-number"),
                        ContentFileJson.read(delete, layouts)))
                .toList();
        return json.optionalObjects("file-scan-tasks").stream()
                .map(task -> {
                    List<Integer> references =
                            task.has("delete-file-references") ? task.ints("delete-file-references") : List.of();
                    if (references.stream().anyMatch(place -> place < 0 || place >= deletes.size())) {
                        throw task.damaged("delete-file-references", "must be places in delete-files");
                    }
                    return new ScanTask(
                            ContentFileJson.read(task.object("data-file"), layouts),
                            task.longValue("data-sequence-number"),
                            references.stream().map(deletes::get).toList());
                })
                .toList();
    }
}
