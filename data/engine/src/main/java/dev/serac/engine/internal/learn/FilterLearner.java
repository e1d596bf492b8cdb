package dev.serac.engine.internal.learn;

import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans a query with a stub in the place of each table, and reads off the filter that the planner pushed down to each.
 *
 * <p>A stub ends in a LIMIT with a number of its own. No filter can pass a LIMIT, so all that apply gather just above it.
 */
public final class FilterLearner {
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
                + " FROM range(1) LIMIT " + (StubPlan.FIRST_MARK + stubs.size() - 1);
    }

    /** A query that cannot be planned tells nothing, and shows its error when it is run. */
    public StubPlan learn(String query) {
        StringBuilder json = new StringBuilder();
        // With a constant as its argument, the call takes three times as long.
        workspace.forEachRow(
                "SELECT json_serialize_plan(q, optimize := true, skip_null := true, skip_empty := true) FROM (VALUES ("
                        + Sql.string(query) + ")) AS given(q)",
                row -> json.append(respellNaN(row.getString(1))));
        Object tree;
        try {
            tree = Json.parse(json.toString(), "DuckDB's plan");
        } catch (DamagedFileException tooDeep) {
            return StubPlan.NONE;
        }
        return new StubPlan(JsonObject.of(tree, "DuckDB's plan").optionalObjects("plans"), stubs, workspace.zone());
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
