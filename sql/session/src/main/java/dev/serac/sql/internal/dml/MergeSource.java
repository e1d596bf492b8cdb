package dev.serac.sql.internal.dml;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.QuerySource;
import java.util.List;
import java.util.Optional;

/** The source of a MERGE, which has been read into a temporary table. */
record MergeSource(String table, List<Field> columns, boolean comparesPlainly) implements QuerySource.Relation {
    static MergeSource read(Workspace workspace, String query) {
        String table = workspace.materialise(query);
        List<EngineType.Member> described = workspace.describe("FROM " + table);
        List<Field> columns = described.stream().map(EngineType.Member::toField).toList();
        if (described.stream().anyMatch(column -> column.type().hasStandIn())) {
            return new MergeSource(table, columns, false);
        }
        boolean hasText = Schemas.any(columns, field -> field.type().equals(Types.STRING));
        return new MergeSource(table, columns, !hasText || !hasCollation(workspace, table));
    }

    @Override
    public String select(Execution execution, List<Field> wanted, RelationUsage demand) {
        // A twin that came without the other still has its suffix in the table.
        return "FROM "
                + Sql.renamed(
                        "FROM " + table,
                        wanted.stream().map(column -> Sql.name(column.name())).toList());
    }

    /** Its keys are at hand, so it counts as the smaller side whatever it holds. */
    @Override
    public long size() {
        return 0;
    }

    @Override
    public Optional<String> keys(Execution execution, Field column, Expr filter, long mostRows) {
        return Optional.of("SELECT " + Sql.name(column.name()) + " FROM ("
                + select(execution, CaseCollisions.apart(columns), RelationUsage.ALL) + ")");
    }

    /** Under a collation, texts that differ can be equal. */
    private static boolean hasCollation(Workspace workspace, String table) {
        boolean[] found = {false};
        // The plan has the columns' whole types, and is quicker to get than the table's definition.
        workspace.forEachRow(
                "SELECT contains(json_serialize_plan(" + Sql.string("FROM " + table)
                        + ", skip_null := true, skip_empty := true), '\"collation\":')",
                row -> found[0] = row.getBoolean(1));
        return found[0];
    }
}
