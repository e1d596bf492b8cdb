package dev.serac.jdbc.internal;

import dev.serac.error.ErrorCode;
import dev.serac.error.SeracException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;

/** Serac's errors as JDBC's, with the SQLStates that programs and pools act on. */
final class SqlStates {
    private SqlStates() {}

    static SQLException of(RuntimeException failure) {
        SQLException error = failure instanceof SeracException ours
                ? error(ours.messageWithCode(), stateOf(ours.code()))
                : error(
                        ErrorCode.INTERNAL_ERROR.label("This is a fault of Serac: " + failure),
                        stateOf(ErrorCode.INTERNAL_ERROR));
        error.initCause(failure);
        return error;
    }

    static SQLException error(String message, String state) {
        return switch (state.substring(0, 2)) {
            case "08" -> new SQLNonTransientConnectionException(message, state);
            case "0A" -> new SQLFeatureNotSupportedException(message, state);
            case "22" -> new SQLDataException(message, state);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state);
            case "40" -> new SQLTransactionRollbackException(message, state);
            case "42" -> new SQLSyntaxErrorException(message, state);
            default -> new SQLException(message, state);
        };
    }

    static SQLFeatureNotSupportedException unsupported(String what) {
        return new SQLFeatureNotSupportedException("Serac does not support " + what + ".", "0A000");
    }

    static SQLException closed(String what) {
        return error("The " + what + " is closed.", what.equals("connection") ? "08003" : "HY010");
    }

    static int notNegative(String what, int value) throws SQLException {
        if (value < 0) {
            throw error("The " + what + " cannot be negative.", "HY024");
        }
        return value;
    }

    /** Turns a position that counts from 1 into an index. */
    static int index(String what, int position, int count) throws SQLException {
        if (position < 1 || position > count) {
            throw error(
                    "There is no " + what + " " + position + ". They count from 1, and there are " + count + ".",
                    "07009");
        }
        return position - 1;
    }

    /** The code's own state, except where JDBC's tools know another, or would take Spark's for no fault of the statement. */
    private static String stateOf(ErrorCode code) {
        return switch (code) {
            case TABLE_OR_VIEW_NOT_FOUND, VIEW_NOT_FOUND -> "42S02";
            case UNRESOLVED_COLUMN, UNRESOLVED_USING_COLUMN_FOR_JOIN -> "42S22";
            case SCHEMA_NOT_FOUND -> "3F000";
            case TABLE_OR_VIEW_ALREADY_EXISTS,
                    VIEW_ALREADY_EXISTS,
                    TEMP_TABLE_OR_VIEW_ALREADY_EXISTS,
                    SCHEMA_ALREADY_EXISTS,
                    PATH_ALREADY_EXISTS,
                    REF_ALREADY_EXISTS,
                    OBJECT_ALREADY_EXISTS -> "42S01";
            case NOT_NULL_ASSERT_VIOLATION -> "23502";
            case OPERATION_CANCELED -> "57014";
            case FAILED_TO_LOAD_ROUTINE -> "42704";
            case INCOMPATIBLE_DATA_FOR_TABLE,
                    DUPLICATE_KEY,
                    DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION,
                    UNSUPPORTED_DATATYPE,
                    NOT_SUPPORTED_CHANGE_COLUMN -> "42000";
            default -> code.sqlState();
        };
    }
}
