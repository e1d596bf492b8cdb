package dev.serac.core.internal.commit;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the files of a new snapshot for its summary. */
public final class Summary {
    private static final List<String> TOTALS =
            List.of("records", "files-size", "data-files", "delete-files", "position-deletes", "equality-deletes");

    private final Map<String, Long> added = new LinkedHashMap<>();
    private final Map<String, Long> removed = new LinkedHashMap<>();
    private final Set<Partition> partitions = new HashSet<>();

    public void added(ContentFile file) {
        count(added, file);
    }

    public void removed(ContentFile file) {
        count(removed, file);
    }

    Map<String, String> toMap(Snapshot.Operation operation, @Nullable Snapshot parent) {
        Map<String, String> summary = new LinkedHashMap<>();
        summary.put("operation", operation.toString());
        added.forEach((name, count) -> summary.put("added-" + name, count.toString()));
        removed.forEach((name, count) -> summary.put(
                (name.equals("records") || name.equals("data-files") ? "deleted-" : "removed-") + name,
                count.toString()));
        summary.put("changed-partition-count", String.valueOf(partitions.size()));
        for (String name : TOTALS) {
            Long before = parent == null ? Long.valueOf(0) : parent.count("total-" + name);
            long total = before == null ? -1 : before + added.getOrDefault(name, 0L) - removed.getOrDefault(name, 0L);
            if (total >= 0) {
                summary.put("total-" + name, String.valueOf(total));
            }
        }
        return summary;
    }

    private void count(Map<String, Long> counts, ContentFile file) {
        String kind = file.content() == FileContent.POSITION_DELETES ? "position" : "equality";
        counts.merge(file.isData() ? "data-files" : "delete-files", 1L, Long::sum);
        if (!file.isData()) {
            counts.merge(file.isVector() ? "dvs" : kind + "-delete-files", 1L, Long::sum);
        }
        counts.merge(file.isData() ? "records" : kind + "-deletes", file.recordCount(), Long::sum);
        counts.merge("files-size", file.contentSize(), Long::sum);
        partitions.add(file.partition());
    }
}
