package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a query with a stub in the place of each table, and reads off the filter that the planner pushed down to each.
 *
 * <p>A stub ends in a LIMIT with a number of its own. No filter can pass a LIMIT, so all that apply gather just above it.
 */
public final class FilterLearner {
    private static final long FIRST_MARK = 4_000_000_000_000_000_000L;

    private final Workspace workspace;
    private final List<List<Field>> stubs = new ArrayList<>();

    /** @param workspace from {@link Engine#planningWorkspace} */
    public FilterLearner(Workspace workspace) {
        this.workspace = workspace;
    }

    /** A query with these columns. Stubs are numbered in the order of the calls. */
    public String stub(List<Field> columns) {
        stubs.add(columns);
        return "SELECT "
                + columns.stream()
                        .map(column -> Sql.literal(column.type(), null) + " AS " + Sql.name(column.name()))
                        .collect(joining(", "))
                + " FROM range(1) LIMIT " + (FIRST_MARK + stubs.size() - 1);
    }

    /**
     * For each stub, a filter that every row the query needs of it passes. It is the query's whole condition only for
     * {@code SELECT ... FROM stub WHERE condition}; otherwise it has an untranslated part. A query that cannot be planned
     * gives no filter, and shows its error when it is run.
     */
    public List<Expr> learn(String query) {
        List<@Nullable Expr> found = new ArrayList<>(Collections.nCopies(stubs.size(), null));
        workspace.forEachRow(
                "SELECT json_serialize_plan(" + Sql.string(query)
                        + ", optimize := true, skip_null := true, skip_empty := true)",
                row -> {
                    for (JsonObject plan : JsonObject.of(
                                    Json.parse(respellNaN(row.getString(1)), "DuckDB's plan"), "DuckDB's plan")
                            .optionalObjects("plans")) {
                        visit(plan, List.of(), 0, found);
                    }
                });
        return found.stream()
                .map(filter -> filter == null ? Expr.OPAQUE : filter)
                .toList();
    }

    /** @param others how many operators other than filters lie above */
    private void visit(JsonObject node, List<JsonObject> conditions, int others, List<@Nullable Expr> found) {
        String type = node.string("type");
        long stub = type.equals("LOGICAL_LIMIT")
                ? requireNonNullElse(node.object("limit_val").optionalLong("constant_integer"), 0L) - FIRST_MARK
                : -1;
        if (stub >= 0 && stub < stubs.size()) {
            PlanConditions translator = new PlanConditions(
                    stubs.get((int) stub), workspace.zone().normalized().equals(ZoneOffset.UTC));
            Expr filter = Expr.and(
                    Expr.and(conditions.stream().map(translator::translate).toList()),
                    others > 1 ? Expr.OPAQUE : Expr.TRUE);
            // A common table expression may be inlined in several places.
            found.set((int) stub, Expr.or(requireNonNullElse(found.get((int) stub), Expr.FALSE), filter));
        } else if (type.equals("LOGICAL_FILTER")) {
            List<JsonObject> all = Stream.concat(conditions.stream(), node.optionalObjects("expressions").stream())
                    .toList();
            node.objects("children").forEach(child -> visit(child, all, others, found));
        } else {
            int above = others + (conditions.isEmpty() && type.equals("LOGICAL_PROJECTION") ? 1 : 2);
            node.optionalObjects("children").forEach(child -> visit(child, List.of(), above, found));
        }
    }

    /** The plan spells NaN as a bare word, which is not JSON. */
    private static String respellNaN(String json) {
        StringBuilder fixed = new StringBuilder(json.length());
        for (int at = 0; at < json.length(); ) {
            int end = at + 1;
            if (json.charAt(at) == '"') {
                while (json.charAt(end) != '"') {
                    end += json.charAt(end) == '\\' ? 2 : 1;
                }
                fixed.append(json, at, ++end);
            } else if (json.startsWith("NAN", at) || json.startsWith("-NAN", at)) {
                fixed.append("NaN");
                end = json.indexOf("NAN", at) + 3;
            } else {
                fixed.append(json.charAt(at));
            }
            at = end;
        }
        return fixed.toString();
    }
}
