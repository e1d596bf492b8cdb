package dev.serac.engine.internal.read;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.scan.ChangePlanner;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.List;
import java.util.stream.Stream;

/** Builds the query for the rows that snapshots inserted and deleted. */
public final class ChangeRelation {
    /** The columns that follow the table's own. */
    public static final List<Field> CHANGE_COLUMNS = List.of(
            Field.optional("_change_type", Types.STRING).withId(2147483543),
            Field.optional("_change_ordinal", Types.INT).withId(2147483542),
            Field.optional("_commit_snapshot_id", Types.LONG).withId(2147483541));

    /** How much is cancelled out. */
    public enum Netting {
        /** A rewritten file shows as all of its rows deleted and inserted. */
        NONE,
        /** A row that one snapshot deleted and inserted unchanged is left out. */
        EACH_SNAPSHOT,
        /** So is one that any snapshots did. */
        WHOLE_RANGE
    }

    private static final String CHANGE = "serac_sign, _change_ordinal, _commit_snapshot_id";

    private final Workspace workspace;
    private final TableRelation relation;
    private final List<Field> columns;
    private final String names;

    public ChangeRelation(Workspace workspace, TableMetadata table, List<Field> columns) {
        this.workspace = workspace;
        this.relation = new TableRelation(workspace, table);
        this.columns = CaseCollisions.apart(columns);
        this.names =
                this.columns.stream().map(column -> Sql.name(column.name())).collect(joining(", "));
    }

    /** @param identifiers the fields by which a delete and an insert pair up as an update; none for no updates */
    public String select(List<ChangePlanner.Step> steps, Netting netting, List<Integer> identifiers) {
        String changes = workspace.materialise(
                "SELECT *, 0 AS serac_sign, 0 AS _change_ordinal, CAST(0 AS BIGINT) AS _commit_snapshot_id FROM ("
                        + relation.select(List.of(), columns) + ")");
        for (int ordinal = 0; ordinal < steps.size(); ordinal++) {
            ChangePlanner.Step step = steps.get(ordinal);
            String origin =
                    ", " + ordinal + " AS _change_ordinal, " + step.snapshotId() + " AS _commit_snapshot_id FROM (";
            String rows = "SELECT *, 1 AS serac_sign" + origin + relation.select(step.added(), columns)
                    + ") UNION ALL SELECT *, -1" + origin + deleted(step) + ")";
            boolean mixed = !step.added().isEmpty()
                    && !(step.removed().isEmpty() && step.before().isEmpty());
            workspace.execute("INSERT INTO " + changes + " "
                    + (mixed && netting != Netting.NONE ? netted("(" + rows + ")") : rows));
        }
        String source = netting == Netting.WHOLE_RANGE ? "(" + netted(changes) + ")" : changes;
        return "SELECT " + names + ", " + changeType(identifiers)
                + " AS _change_type, _change_ordinal, _commit_snapshot_id FROM " + source;
    }

    private String deleted(ChangePlanner.Step step) {
        List<Field> place = List.of(TableRelation.TASK, TableRelation.POSITION);
        String newlyHidden = "SELECT " + names + " FROM ("
                + relation.select(
                        step.before(),
                        Stream.concat(columns.stream(), place.stream()).toList()) + ") ANTI JOIN ("
                + relation.select(step.after(), place) + ") USING (" + Sql.name(TableRelation.TASK.name()) + ", "
                + Sql.name(TableRelation.POSITION.name()) + ")";
        return relation.select(step.removed(), columns) + " UNION ALL " + newlyHidden;
    }

    /** Equal rows cancel one for one. What is left counts as of the last snapshot that changed it. */
    private String netted(String rows) {
        return "SELECT " + names + ", " + CHANGE + " FROM (SELECT " + names
                + ", sign(sum(serac_sign)) AS serac_sign, unnest(range(CAST(abs(sum(serac_sign)) AS BIGINT))) AS serac_copy,"
                + " max(_change_ordinal) AS _change_ordinal, arg_max(_commit_snapshot_id, _change_ordinal) AS _commit_snapshot_id FROM "
                + rows + " GROUP BY " + names + ")";
    }

    private String changeType(List<Integer> identifiers) {
        String plain = "CASE WHEN serac_sign < 0 THEN 'DELETE' ELSE 'INSERT' END";
        if (identifiers.isEmpty()) {
            return plain;
        }
        String sameRow = " OVER (PARTITION BY _change_ordinal, "
                + identifiers.stream().map(id -> FilterSql.valueOf(columns, id)).collect(joining(", ")) + ")";
        return "CASE WHEN min(serac_sign)" + sameRow + " = max(serac_sign)" + sameRow + " THEN " + plain
                + " WHEN count(*)" + sameRow
                + " > 2 THEN error('Updates cannot be computed, since several rows of one snapshot have the same identifier. Choose identifier columns that are unique.')"
                + " WHEN serac_sign < 0 THEN 'UPDATE_BEFORE' ELSE 'UPDATE_AFTER' END";
    }
}
