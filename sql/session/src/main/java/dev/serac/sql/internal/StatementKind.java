package dev.serac.sql.internal;

import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import java.util.Set;

/** What a statement is for, as far as its first words tell. */
public enum StatementKind {
    QUERY,
    /** It gives rows, or may: SHOW, DESCRIBE, EXPLAIN, CALL and SET. */
    REPORT,
    /** INSERT, DELETE, UPDATE, MERGE and TRUNCATE. */
    ROW_CHANGE,
    /** BEGIN, COMMIT and ROLLBACK. */
    TRANSACTION,
    OTHER;

    public static StatementKind of(Cursor in) {
        if (StatementParser.isInsert(in) || in.peek().isAny(Set.of("DELETE", "UPDATE", "MERGE", "TRUNCATE"))) {
            return ROW_CHANGE;
        }
        if (QueryParser.startsQuery(in.peek())) {
            return QUERY;
        }
        if (in.peek().isAny(Set.of("BEGIN", "START", "COMMIT", "ROLLBACK"))) {
            return TRANSACTION;
        }
        return in.peek().isAny(Set.of("SHOW", "DESCRIBE", "DESC", "EXPLAIN", "CALL", "SET")) ? REPORT : OTHER;
    }
}
