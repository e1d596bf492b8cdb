package dev.serac.cli.internal;

import dev.serac.format.internal.json.Json;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.maintenance.internal.health.Maintainer;
import dev.serac.maintenance.internal.health.MaintenanceStep;
import dev.serac.maintenance.internal.health.TableHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code serac maintain} found and did for one table, as text or as JSON. */
final class MaintainReport {
    private final String table;
    private final List<Maintainer.Taken> taken = new ArrayList<>();
    private Maintainer.@Nullable Diagnosis diagnosis;
    private @Nullable String error;

    MaintainReport(String table) {
        this.table = table;
    }

    /** Notes the diagnosis, and gives its lines. */
    List<String> found(Maintainer.Diagnosis found) {
        diagnosis = found;
        TableHealth health = found.health();
        List<String> lines = new ArrayList<>(List.of(
                table + ": "
                        + (!found.enabled()
                                ? "left alone, since serac.maintain.enabled is false"
                                : found.remedies().isEmpty()
                                        ? "healthy"
                                        : "needs "
                                                + Amounts.count(found.remedies().size(), "step")),
                "  data files     " + health.dataFiles() + " (" + health.smallFiles() + " small), "
                        + Amounts.bytes(health.dataBytes()),
                "  deleted rows   " + Amounts.percent(health.deletedShare()) + " of "
                        + Amounts.count(health.rows(), "row"),
                "  delete files   " + health.positionDeleteFiles() + " position, " + health.equalityDeleteFiles()
                        + " equality (" + health.danglingDeleteFiles() + " dangling)",
                "  sort overlap   "
                        + (health.overlap() == null
                                ? "not measured"
                                : Amounts.count(health.overlap(), "file") + " deep"),
                "  manifests      " + health.manifests(),
                "  snapshots      " + health.snapshots() + " (" + found.expirableSnapshots() + " to expire), "
                        + Amounts.bytes(found.reclaimableBytes()) + " to reclaim",
                "  old metadata   " + Amounts.count(found.oldMetadataFiles(), "file") + ", "
                        + Amounts.bytes(found.oldMetadataBytes())));
        for (int i = 0; i < found.remedies().size(); i++) {
            MaintenanceStep remedy = found.remedies().get(i);
            lines.addAll(List.of(
                    "  " + (i + 1) + ". " + remedy.procedure(),
                    "     reason: " + remedy.reason(),
                    "     cost:   " + remedy.cost()));
        }
        return lines;
    }

    /** Notes the step, and gives its line. */
    List<String> took(Maintainer.Taken step) {
        taken.add(step);
        return List.of(
                (step.succeeded() ? "  done    " : "  failed  ") + step.remedy().procedure() + ": " + step.result());
    }

    void failed(String message) {
        error = message;
    }

    boolean succeeded() {
        return error == null && taken.stream().allMatch(Maintainer.Taken::succeeded);
    }

    Map<String, @Nullable Object> toJson() {
        if (diagnosis == null) {
            return Json.object("table", table, "error", error);
        }
        TableHealth health = diagnosis.health();
        return Json.object(
                "table",
                table,
                "enabled",
                diagnosis.enabled(),
                "health",
                Json.object(
                        "data_files",
                        health.dataFiles(),
                        "data_bytes",
                        health.dataBytes(),
                        "small_files",
                        health.smallFiles(),
                        "rows",
                        health.rows(),
                        "deleted_rows",
                        health.deletedRows(),
                        "deleted_share",
                        health.deletedShare(),
                        "position_delete_files",
                        health.positionDeleteFiles(),
                        "equality_delete_files",
                        health.equalityDeleteFiles(),
                        "dangling_delete_files",
                        health.danglingDeleteFiles(),
                        "sort_overlap",
                        health.overlap(),
                        "manifests",
                        health.manifests(),
                        "snapshots",
                        health.snapshots(),
                        "expirable_snapshots",
                        diagnosis.expirableSnapshots(),
                        "reclaimable_bytes",
                        diagnosis.reclaimableBytes(),
                        "old_metadata_files",
                        diagnosis.oldMetadataFiles(),
                        "old_metadata_bytes",
                        diagnosis.oldMetadataBytes()),
                "steps",
                diagnosis.remedies().stream()
                        .map(remedy -> Json.object(
                                "procedure",
                                remedy.procedure(),
                                "reason",
                                remedy.reason(),
                                "cost",
                                remedy.cost(),
                                "files",
                                remedy.files(),
                                "bytes",
                                remedy.bytes()))
                        .toList(),
                "applied",
                taken.stream()
                        .map(step -> Json.object(
                                "procedure",
                                step.remedy().procedure(),
                                "succeeded",
                                step.succeeded(),
                                "result",
                                step.result()))
                        .toList(),
                "error",
                error);
    }
}
