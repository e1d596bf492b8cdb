package dev.serac.explorer.internal.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.restricted.ResultText;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first rows of a snapshot: those that differ from another snapshot's, and then the rest. */
public final class ChangedRows {
    private static final int MOST_ROWS = 500;

    /** Matching rows reads all files that differ, so beyond these sizes only the first files are shown, unmatched. */
    private static final int MOST_FILES_MATCHED = 500;

    private static final long MOST_ROWS_MATCHED = 3_000_000;
    private static final int MOST_FILES_SAMPLED = 20;

    private final Comparison comparison;
    private final Workspace workspace;
    private final TableRelation relation;
    private final List<Field> columns;
    private final List<Integer> keys;
    private final List<String> names;
    private final List<Map<String, @Nullable Object>> rows = new ArrayList<>();

    public ChangedRows(Comparison comparison, Workspace workspace) {
        TableMetadata table = comparison.table.metadata();
        Schema own = table.schemaOf(comparison.target);
        Schema other = comparison.base == null ? own : table.schemaOf(comparison.base);
        // Types only widen, so the later schema can hold the rows of both.
        Schema schema = other.id() > own.id() ? other : own;
        this.comparison = comparison;
        this.workspace = workspace;
        this.relation = new TableRelation(workspace, table);
        this.columns = schema.columns();
        this.names = Sql.numbered("c", columns.size());
        List<Integer> identifiers = schema.identifierFieldIds().isEmpty()
                ? table.schema().identifierFieldIds()
                : schema.identifierFieldIds();
        List<Integer> positions = identifiers.stream()
                .map(columns.stream().map(Field::id).toList()::indexOf)
                .toList();
        this.keys = positions.contains(-1) ? List.of() : positions;
    }

    public Map<String, @Nullable Object> json() {
        List<ScanTask> differing = Stream.concat(comparison.before.stream(), comparison.after.stream())
                .toList();
        Map<String, @Nullable Object> json =
                differing.size() <= MOST_FILES_MATCHED && rowsIn(differing) <= MOST_ROWS_MATCHED ? match() : sample();
        add("same", select(comparison.unchanged(MOST_ROWS, MOST_FILES_SAMPLED)), MOST_ROWS - count("same"));
        json.putAll(Json.object(
                "columns", TableJson.columns(columns), "keys", keys, "rows", rows, "files", comparison.json()));
        return json;
    }

    /** Equal rows cancel one for one, so a rewritten file shows only what really changed in it. */
    private Map<String, @Nullable Object> match() {
        String all = String.join(", ", names);
        String counted = workspace.materialise("SELECT " + all
                + ", sum(side) AS gain, count(*) FILTER (side > 0) - greatest(sum(side), 0) AS kept FROM (SELECT *, 1 AS side FROM ("
                + select(comparison.after) + ") UNION ALL SELECT *, -1 FROM (" + select(comparison.before)
                + ")) GROUP BY " + all);
        String order = " ORDER BY "
                + (keys.isEmpty() ? names.get(0) : keys.stream().map(names::get).collect(joining(", "))) + ", gain";
        ResultText changed = ResultText.of(
                workspace, "SELECT gain, " + all + " FROM " + counted + " WHERE gain <> 0" + order, MOST_ROWS);
        for (List<@Nullable String> row : changed.rows()) {
            long gain = Long.parseLong(requireNonNull(row.get(0)));
            for (long copy = 0; copy < Math.abs(gain) && rows.size() < MOST_ROWS; copy++) {
                rows.add(Json.object("change", gain > 0 ? "added" : "removed", "cells", row.subList(1, row.size())));
            }
        }
        add(
                "same",
                "SELECT " + all + " FROM (SELECT *, unnest(range(CAST(least(kept, " + MOST_ROWS
                        + ") AS BIGINT))) FROM (FROM " + counted + " WHERE kept > 0" + order + " LIMIT " + MOST_ROWS
                        + "))",
                MOST_ROWS);
        Map<String, @Nullable Object> json = Json.object("matched", true);
        workspace.forEachRow(
                "SELECT coalesce(sum(greatest(gain, 0)), 0), coalesce(sum(greatest(-gain, 0)), 0) FROM " + counted,
                row -> json.putAll(Json.object("added", row.getLong(1), "removed", row.getLong(2))));
        return json;
    }

    /** Without matching, a row is only known to have changed when the other side has no file that could hold it. */
    private Map<String, @Nullable Object> sample() {
        if (comparison.before.isEmpty()) {
            add("added", select(first(comparison.after)), MOST_ROWS);
        } else if (comparison.after.isEmpty()) {
            add("removed", select(first(comparison.before)), MOST_ROWS);
        } else {
            add("unmatched", select(first(comparison.after)), MOST_ROWS);
        }
        return Json.object("matched", false);
    }

    private void add(String change, String query, int most) {
        ResultText.of(workspace, query, most)
                .rows()
                .forEach(cells -> rows.add(Json.object("change", change, "cells", cells)));
    }

    private int count(String change) {
        return (int)
                rows.stream().filter(row -> change.equals(row.get("change"))).count();
    }

    private String select(List<ScanTask> tasks) {
        return "FROM " + Sql.renamed(relation.select(tasks, columns), names);
    }

    private static List<ScanTask> first(List<ScanTask> tasks) {
        int count = 1;
        while (count < Math.min(tasks.size(), MOST_FILES_SAMPLED) && rowsIn(tasks.subList(0, count)) < MOST_ROWS) {
            count++;
        }
        return tasks.subList(0, count);
    }

    private static long rowsIn(List<ScanTask> tasks) {
        return tasks.stream().mapToLong(task -> task.file().recordCount()).sum();
    }
}
