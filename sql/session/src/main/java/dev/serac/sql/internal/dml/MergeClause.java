package dev.serac.sql.internal.dml;

import dev.serac.sql.internal.query.QueryBuilder;
import dev.serac.sql.internal.syntax.Cursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One WHEN clause of a MERGE.
 *
 * @param values null for a DELETE, and for a star
 */
record MergeClause(
        When when,
        @Nullable Cursor condition,
        boolean deletes,
        @Nullable Assignments values) {
    /** The rows that a clause is for. */
    enum When {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    /** From after the word WHEN. */
    static MergeClause parse(Cursor in) {
        When when = in.accept("NOT", "MATCHED", "BY", "SOURCE")
                ? When.NOT_MATCHED_BY_SOURCE
                : in.accept("NOT", "MATCHED", "BY", "TARGET") || in.accept("NOT", "MATCHED")
                        ? When.NOT_MATCHED
                        : When.MATCHED;
        if (when == When.MATCHED) {
            in.expect("MATCHED");
        }
        Cursor condition = in.accept("AND") ? in.until("THEN") : null;
        in.expect("THEN");
        if (when == When.NOT_MATCHED) {
            in.expect("INSERT");
            if (in.accept("*")) {
                return new MergeClause(when, condition, false, null);
            }
            List<List<String>> columns =
                    in.peek().isParentheses() ? in.listInParentheses(Cursor::dottedName) : List.of();
            in.expect("VALUES");
            return new MergeClause(
                    when, condition, false, new Assignments(columns, in.listInParentheses(value -> value.until(","))));
        }
        if (in.accept("DELETE")) {
            return new MergeClause(when, condition, true, null);
        }
        in.expect("UPDATE", "SET");
        return new MergeClause(
                when, condition, false, when == When.MATCHED && in.accept("*") ? null : Assignments.parse(in));
    }

    /** Writes the number of the first clause that applies, or NULL. */
    static QueryBuilder choose(QueryBuilder query, List<MergeClause> clauses) {
        query.text("CASE WHEN false THEN -1");
        for (int i = 0; i < clauses.size(); i++) {
            Cursor condition = clauses.get(i).condition;
            (condition == null
                            ? query.text(" WHEN true")
                            : query.text(" WHEN (").expression(condition).text(")"))
                    .text(" THEN " + i);
        }
        return query.text(" END AS " + Merge.CLAUSE);
    }
}
