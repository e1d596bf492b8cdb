package dev.serac.cli.internal;

import dev.serac.format.internal.json.Json;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.maintenance.internal.health.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code serac verify} says of one table: as lines while the work goes on, and as JSON at the end. */
final class VerifyReport {
    private static final int FINDINGS_SHOWN_OF_A_RULE = 10;
    private static final int SNAPSHOTS_SHOWN = 3;
    private static final Map<String, String> FLAGS =
            Map.of("drop-missing", "--drop-missing", "roll-back", "--roll-back");

    private final String table;
    private final Map<String, @Nullable Object> json = new LinkedHashMap<>();
    private Verify.@Nullable Result latest;
    private boolean failed;

    VerifyReport(String table) {
        this.table = table;
        json.put("table", table);
        json.put("sound", false);
    }

    List<String> found(Verify.Result result) {
        json.putAll(toJson(result));
        return linesOf(result);
    }

    List<String> foundAfterwards(Verify.Result result) {
        json.put("afterwards", toJson(result));
        return linesOf(result);
    }

    List<String> planned(List<Repair.Step> steps, List<Repair.Step> withheld, int remaining) {
        json.put("plan", toJson(steps));
        json.put("withheld", toJson(withheld));
        json.put("committed", false);
        List<String> lines = new ArrayList<>();
        if (!steps.isEmpty() || remaining > 0) {
            lines.add("");
            lines.add(
                    steps.isEmpty()
                            ? "Plan: nothing can be repaired" + (withheld.isEmpty() ? "." : " without losing rows.")
                            : "Plan:");
        }
        IntStream.range(0, steps.size())
                .forEach(i -> lines.add("  " + (i + 1) + ". " + steps.get(i).description()));
        if (!steps.isEmpty() && remaining > 0) {
            lines.add("  This leaves " + Amounts.count(remaining, "finding") + ".");
        }
        withheld.forEach(step -> lines.add("  With " + FLAGS.get(step.action()) + ": " + step.description()));
        return lines;
    }

    List<String> committed(@Nullable Long snapshotId) {
        json.put("committed", true);
        json.put("snapshot_id", snapshotId);
        return List.of("", snapshotId == null ? "Done." : "Committed the snapshot " + snapshotId + ".");
    }

    void failed(String error) {
        failed = true;
        json.put("error", error);
    }

    boolean hasFindings() {
        return latest != null && !latest.findings().isEmpty();
    }

    boolean isComplete() {
        return !failed && latest != null && latest.unchecked().isEmpty();
    }

    Map<String, @Nullable Object> toJson() {
        return json;
    }

    private List<String> linesOf(Verify.Result result) {
        latest = result;
        List<String> lines = new ArrayList<>();
        String verdict = result.isSound()
                ? "sound"
                : result.findings().isEmpty()
                        ? "not fully checked"
                        : Amounts.count(result.findings().size(), "finding");
        lines.add(table + ": " + verdict + " (" + Amounts.count(result.snapshots(), "snapshot") + ", "
                + Amounts.count(result.manifests(), "manifest") + ", " + Amounts.count(result.files(), "file") + ")");
        result.findings().stream()
                .collect(Collectors.groupingBy(Verify.Finding::rule, LinkedHashMap::new, Collectors.toList()))
                .forEach((rule, findings) -> {
                    // What a branch or tag is affected by comes before what is only history.
                    findings.stream()
                            .sorted(Comparator.comparing(
                                    finding -> finding.refs().isEmpty()))
                            .limit(FINDINGS_SHOWN_OF_A_RULE)
                            .forEach(finding -> lines.addAll(List.of(
                                    "",
                                    "  " + rule + ": " + finding.problem(),
                                    "    file:      " + finding.file(),
                                    "    snapshots: " + snapshotsOf(finding),
                                    "    remedy:    " + finding.remedy())));
                    if (findings.size() > FINDINGS_SHOWN_OF_A_RULE) {
                        lines.addAll(List.of(
                                "",
                                "  " + rule + ": " + (findings.size() - FINDINGS_SHOWN_OF_A_RULE)
                                        + " more, which --format json lists"));
                    }
                });
        result.unchecked().forEach(reason -> lines.add("  not checked: " + reason));
        return lines;
    }

    private static String snapshotsOf(Verify.Finding finding) {
        List<Long> ids = finding.snapshots();
        String which = ids.size() > SNAPSHOTS_SHOWN
                ? ids.size() + ", from " + ids.get(0) + " to " + ids.get(ids.size() - 1)
                : ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
        return ids.isEmpty()
                ? "the whole table"
                : which + (finding.refs().isEmpty() ? "" : " (" + String.join(", ", finding.refs()) + ")");
    }

    private static Map<String, @Nullable Object> toJson(Verify.Result result) {
        return Json.object(
                "sound", result.isSound(),
                "snapshots", result.snapshots(),
                "manifests", result.manifests(),
                "files", result.files(),
                "findings",
                        result.findings().stream()
                                .map(finding -> Json.object(
                                        "rule", finding.rule(),
                                        "file", finding.file(),
                                        "problem", finding.problem(),
                                        "snapshot_ids", finding.snapshots(),
                                        "refs", finding.refs(),
                                        "remedy", finding.remedy()))
                                .toList(),
                "unchecked", result.unchecked());
    }

    private static List<Map<String, @Nullable Object>> toJson(List<Repair.Step> steps) {
        return steps.stream()
                .map(step -> Json.object(
                        "action", step.action(), "description", step.description(), "lost_rows", step.lostRows()))
                .toList();
    }
}
