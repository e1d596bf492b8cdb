package dev.serac.engine.internal.change;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.List;

/**
 * The source of a merge. It is read once, into a temporary table, before the target is planned with its keys.
 *
 * @param rows a query that holds only in the workspace that read them
 * @param comparesPlainly whether its values compare as their types say
 */
public record MergeSource(String alias, String rows, List<Field> columns, boolean comparesPlainly) {
    static final String ROW = Sql.name("serac:source");

    public static MergeSource read(Workspace workspace, String query, String alias) {
        String table = workspace.materialise("SELECT *, row_number() OVER () AS " + ROW + " FROM (" + query + ")");
        List<EngineType.Member> described = workspace.describe("FROM " + table);
        List<Field> columns = described.stream().map(EngineType.Member::toField).toList();
        boolean plain = described.stream().noneMatch(column -> column.type().hasStandIn())
                && !(Schemas.any(columns, field -> field.type().equals(Types.STRING))
                        && hasCollation(workspace, table));
        // A twin that came without the other still has its suffix in the table.
        return new MergeSource(alias, Sql.named("FROM " + table, CaseCollisions.apart(columns)), columns, plain);
    }

    /** Under a collation, texts that differ can be equal. */
    private static boolean hasCollation(Workspace workspace, String table) {
        // The plan has the columns' whole types, and is quicker to get than the table's definition.
        return workspace.number("SELECT instr(json_serialize_plan(" + Sql.string("FROM " + table)
                        + ", skip_null := true, skip_empty := true), '\"collation\":')")
                > 0;
    }
}
