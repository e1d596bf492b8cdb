package dev.serac.server.internal.watch;

import dev.serac.format.internal.json.JsonObject;
import java.util.Locale;

/**
 * What an engine tells of one of its scans or commits.
 *
 * @param kind {@code scan} or {@code commit}
 * @param files the data files that it read or added
 */
public record ClientReport(String kind, long files, long bytes) {
    public static ClientReport read(JsonObject json) {
        JsonObject metrics = json.object("metrics");
        return switch (json.string("report-type").toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "scan-report" ->
                new ClientReport(
                        "scan", count(metrics, "result-data-files"), count(metrics, "total-file-size-in-bytes"));
            case "commit-report" ->
                new ClientReport(
                        "commit", count(metrics, "added-data-files"), count(metrics, "added-files-size-bytes"));
            default -> throw json.damaged("report-type", "must be scan-report or commit-report");
        };
    }

    private static long count(JsonObject metrics, String name) {
        return metrics.has(name) ? Math.max(0, metrics.object(name).longValue("value")) : 0;
    }
}
