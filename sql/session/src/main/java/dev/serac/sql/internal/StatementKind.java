package dev.serac.sql.internal;

import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.sql.internal.dml.LeadingClause;
import java.util.Set;

/** What a statement is for, as far as its first words tell. */
public enum StatementKind {
    QUERY,
    /** It gives rows, or may: SHOW, DESCRIBE, EXPLAIN, CALL, SET and EXECUTE IMMEDIATE. */
    REPORT,
    /** INSERT, DELETE, UPDATE, MERGE and TRUNCATE. */
    ROW_CHANGE,
    /** BEGIN, COMMIT and ROLLBACK. */
    TRANSACTION,
    OTHER;

    public static StatementKind of(Cursor in) {
        if (!LeadingClause.verb(in).isEmpty() || in.at("TRUNCATE")) {
            return ROW_CHANGE;
        }
        if (QueryParser.startsQuery(in.peek())) {
            return QUERY;
        }
        if (in.peek().isAny(Set.of("BEGIN", "START", "COMMIT", "ROLLBACK"))) {
            return TRANSACTION;
        }
        return in.peek().isAny(Set.of("SHOW", "DESCRIBE", "DESC", "EXPLAIN", "CALL", "SET", "EXECUTE"))
                ? REPORT
                : OTHER;
    }
}
