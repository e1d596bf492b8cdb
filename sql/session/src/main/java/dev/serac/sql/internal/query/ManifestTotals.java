package dev.serac.sql.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.learn.Totals;
import dev.serac.engine.internal.read.PositionSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Answers counts, minimums and maximums from manifests, file by file. The query itself runs on the files that leave a doubt. */
final class ManifestTotals {

    private final Totals totals;
    private final Map<Totals.Extreme, ExtremeBounds> bounds = new HashMap<>();
    private final List<ScanTask> spared = new ArrayList<>();
    private final List<ScanTask> toRead = new ArrayList<>();
    private final long sparedRows;

    ManifestTotals(Execution execution, ScanRelation relation, Totals totals) {
        this.totals = totals;
        List<Totals.Extreme> extremes = totals.columns().stream()
                .filter(Totals.Extreme.class::isInstance)
                .map(Totals.Extreme.class::cast)
                .toList();
        ScanPlanner planner = relation.planner(execution, totals.filter());
        KnownRows known = new KnownRows(planner);
        Set<Integer> ids =
                extremes.stream().map(extreme -> extreme.field().id()).collect(Collectors.toSet());
        List<ScanTask> tasks = planner.tasks(ids::contains, manifest -> true).toList();
        extremes.forEach(extreme -> bounds.put(extreme, new ExtremeBounds(extreme, known, tasks)));
        boolean counts = extremes.size() < totals.columns().size();
        for (ScanTask task : tasks) {
            boolean settled = (!counts || known.takesAllButPositions(task))
                    && bounds.values().stream().allMatch(extreme -> extreme.spares(task));
            (settled ? spared : toRead).add(relation.withCommittedLineage(task));
        }
        this.sparedRows = counts ? visibleRows(execution, relation, spared) : 0;
    }

    List<ScanTask> toRead() {
        return toRead;
    }

    boolean sparesAny() {
        return !spared.isEmpty();
    }

    /** Adds the other files to the answer of a query on the files {@link #toRead}. */
    String around(String query, List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> combined("c" + i, totals.columns().get(i)) + " AS " + names.get(i))
                .collect(joining(", ", "SELECT ", " FROM " + Sql.renamed(query, Sql.numbered("c", names.size()))));
    }

    private String combined(String read, Totals.Total total) {
        if (total instanceof Totals.Extreme extreme) {
            Object value = requireNonNull(bounds.get(extreme)).among(spared);
            // Both pass over NULL.
            return (extreme.greatest() ? "greatest(" : "least(") + read + ", "
                    + Sql.literal(extreme.field().type(), value) + ")";
        }
        return read + " + " + Sql.literal(Types.LONG, sparedRows);
    }

    /** Deletes are read, since they may name a row twice, or one past the end of its file. */
    private static long visibleRows(Execution execution, ScanRelation relation, List<ScanTask> tasks) {
        Map<String, PositionSet> hidden = PositionSql.hiddenIn(
                execution.workspace(relation.place()),
                relation.scan().table(),
                tasks.stream().filter(task -> !task.deletes().isEmpty()).toList());
        long rows = 0;
        for (ScanTask task : tasks) {
            long written = task.file().recordCount();
            PositionSet positions = hidden.get(task.file().path());
            rows += written
                    - (positions == null
                            ? 0
                            : positions.stream()
                                    .filter(position -> position < written)
                                    .count());
        }
        return rows;
    }
}
