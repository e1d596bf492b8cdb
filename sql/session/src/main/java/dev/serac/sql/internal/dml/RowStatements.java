package dev.serac.sql.internal.dml;

import dev.serac.format.internal.expr.Expr;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.QueryBuilder;
import dev.serac.sql.internal.query.TableReference;
import dev.serac.sql.internal.syntax.Cursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DELETE, UPDATE and TRUNCATE. */
public final class RowStatements {
    private RowStatements() {}

    public static Statement delete(Cursor in) {
        in.expect("FROM");
        List<String> name = in.dottedName();
        String alias = alias(in);
        return delete(name, alias, in.accept("WHERE") ? in.until() : null);
    }

    public static Statement truncate(Cursor in) {
        in.accept("TABLE");
        return delete(in.dottedName(), null, null);
    }

    public static Statement update(Cursor in) {
        List<String> name = in.dottedName();
        String alias = alias(in);
        in.expect("SET");
        Assignments assignments = Assignments.parse(in);
        Cursor condition = in.accept("WHERE") ? in.until() : null;
        return execution -> {
            RowEdit edit = new RowEdit(execution, name, alias, RowEdit.Command.UPDATE);
            String matching = matching(execution, edit, condition);
            if (execution.isExplaining()) {
                return Outcome.done("");
            }
            String hits = "FROM " + execution.workspace().materialiseInAnyOrder(matching);
            edit.addUpdated(hits, assignments, query -> {});
            long updated = edit.commit(hits).rows();
            return Outcome.changed(updated, "Updated " + Outcome.count(updated, "row") + ".");
        };
    }

    static @Nullable String alias(Cursor in) {
        return in.accept("AS") || TableReference.isAlias(in.peek()) ? in.name() : null;
    }

    private static Statement delete(List<String> name, @Nullable String alias, @Nullable Cursor condition) {
        return execution -> {
            RowEdit edit = new RowEdit(execution, name, alias, RowEdit.Command.DELETE);
            if (condition == null) {
                edit.plan(Expr.TRUE);
            }
            String matching = condition == null ? null : matching(execution, edit, condition);
            if (execution.isExplaining()) {
                return Outcome.done("");
            }
            long inWholeFiles = execution.session().countsWholeFiles() ? edit.rowsOfWholeFiles() : 0;
            RowEdit.Counts counts = edit.commit(
                    matching == null ? null : "FROM " + execution.workspace().materialiseInAnyOrder(matching));
            String files = Outcome.count(counts.wholeFiles(), "whole file");
            return Outcome.changed(
                    counts.rows() + inWholeFiles,
                    "Deleted "
                            + (counts.wholeFiles() == 0
                                    ? Outcome.count(counts.rows(), "row")
                                    : counts.rows() == 0
                                            ? files
                                            : files + " and " + Outcome.count(counts.rows(), "more row"))
                            + ".");
        };
    }

    /** The query for the places of the rows where the condition is true. */
    private static String matching(Execution execution, RowEdit edit, @Nullable Cursor condition) {
        QueryBuilder query =
                edit.from(execution.query().text("SELECT " + RowEdit.TASK + ", " + RowEdit.POSITION + " FROM "));
        return (condition == null
                        ? query
                        : query.text(" WHERE (").expression(condition).text(")"))
                .build();
    }
}
