package dev.serac.engine.internal.learn;

import dev.serac.engine.internal.StreamedRelationFunction;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Plans a query with a stub in the place of each table, and reads off the columns that it takes of each. The planner knows
 * nothing of a stub's rows, so what it leaves out cannot matter for any rows.
 */
public final class ColumnLearner {
    private static final Set<String> LIMITS = Set.of("LIMIT", "STREAMING_LIMIT");
    private static final Set<String> ROW_BY_ROW = Set.of("PROJECTION", "FILTER", "UNION");

    private record Stub(List<Field> columns, StreamedRelationFunction.Relation relation) {}

    private final Workspace workspace;
    private final List<Stub> stubs = new ArrayList<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<String> takenToTheEnd = new HashSet<>();
    private boolean understood = true;

    public ColumnLearner(Workspace workspace) {
        this.workspace = workspace;
    }

    /** A query with these columns. Stubs are numbered in the order of the calls. */
    public String stub(List<Field> columns) {
        StreamedRelationFunction.Relation relation = StreamedRelationFunction.offer(workspace, columns, wanted -> {
            throw new InvalidInputException("This query cannot be planned without its rows.");
        });
        stubs.add(new Stub(columns, relation));
        return relation.query();
    }

    /** For each stub. A query that cannot be planned takes everything, and shows its error when it is run. */
    public List<RelationUsage> learn(String query) {
        try {
            workspace.forEachRow(
                    "EXPLAIN (FORMAT json) " + query,
                    row -> JsonObject.of(
                                    Json.object("plans", Json.parse(row.getString(2), "DuckDB's plan")),
                                    "DuckDB's plan")
                            .objects("plans")
                            .forEach(plan -> visit(plan, false)));
        } catch (InvalidInputException e) {
            understood = false;
        }
        return stubs.stream()
                .map(stub -> understood ? demandOf(stub) : RelationUsage.ALL)
                .toList();
    }

    private RelationUsage demandOf(Stub stub) {
        List<String> names = stub.relation.planNames();
        return new RelationUsage(
                Expr.OPAQUE,
                IntStream.range(0, names.size())
                        .filter(i -> taken.contains(names.get(i)))
                        .mapToObj(i -> stub.columns.get(i).id())
                        .collect(Collectors.toSet()),
                !takenToTheEnd.contains(stub.relation.blankName()) && Collections.disjoint(takenToTheEnd, names));
    }

    private void visit(JsonObject node, boolean limited) {
        String name = node.string("name");
        if (name.equalsIgnoreCase(StreamedRelationFunction.NAME)) {
            Object listed = node.object("extra_info").raw("Projections");
            understood &= listed != null;
            for (Object column : listed instanceof List<?> several ? several : Collections.singletonList(listed)) {
                understood &= stubs.stream()
                        .map(Stub::relation)
                        .anyMatch(stub -> stub.blankName().equals(column)
                                || stub.planNames().contains(String.valueOf(column)));
                taken.add(String.valueOf(column));
                if (!limited) {
                    takenToTheEnd.add(String.valueOf(column));
                }
            }
        }
        node.optionalObjects("children")
                .forEach(child -> visit(child, LIMITS.contains(name) || (limited && ROW_BY_ROW.contains(name))));
    }
}
