package dev.serac.engine.internal.sql;

import dev.serac.error.ErrorCode;

/** Errors that generated SQL raises. DuckDB keeps only their text, so the code travels at its start. */
public final class ErrorSql {
    /** What stands before the code. A colon follows it. */
    public static final String MARK = "serac:error:";

    private ErrorSql() {}

    /** An expression that fails. */
    public static String raise(ErrorCode code, String message) {
        return "error(" + Sql.string(MARK + code + ":" + message) + ")";
    }
}
