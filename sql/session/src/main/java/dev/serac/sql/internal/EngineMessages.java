package dev.serac.sql.internal;

import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rewords the engine's errors, which speak of the generated query, in terms of the user's own. */
final class EngineMessages {
    private static final Pattern SLOT_CAST =
            Pattern.compile(" when casting from source column \"?" + AssignmentSql.SLOT + "(.*?)\"?$", Pattern.DOTALL);
    private static final Pattern NOT_IN_RELATION =
            Pattern.compile("(?:Values list|Table) \"(.*)\" does not have a column named \"(.*)\"");
    private static final Pattern NOT_IN_QUERY =
            Pattern.compile("Referenced column \"(.*)\" not found in FROM clause!\\s*Candidate bindings: \"(.*)\"");

    private EngineMessages() {}

    /** @param columns those of the statement's tables */
    static InvalidInputException reworded(InvalidInputException failure, Collection<String> columns) {
        ErrorCode code = failure.code();
        String message = String.valueOf(failure.getMessage());
        Matcher cast = SLOT_CAST.matcher(message);
        if (code == ErrorCode.UNRESOLVED_COLUMN) {
            message = unknownColumn(message, columns);
        } else if (code == ErrorCode.SCALAR_SUBQUERY_TOO_MANY_ROWS) {
            message =
                    "A subquery that stands for one value gave more than one row. Aggregate its rows, or give it a LIMIT 1.";
        } else if (cast.find()) {
            message = "The column '" + cast.group(1) + "' cannot take a value: " + message.substring(0, cast.start());
            code = forColumn(code);
        }
        return new InvalidInputException(code, message, failure.getCause());
    }

    /** The code of a failed cast, when that was of a value on its way into a column. */
    private static ErrorCode forColumn(ErrorCode code) {
        return switch (code) {
            case CAST_OVERFLOW, NUMERIC_VALUE_OUT_OF_RANGE -> ErrorCode.CAST_OVERFLOW_IN_TABLE_INSERT;
            case DATATYPE_MISMATCH -> ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE;
            default -> code;
        };
    }

    private static String unknownColumn(String message, Collection<String> columns) {
        Matcher qualified = NOT_IN_RELATION.matcher(message);
        if (qualified.lookingAt()) {
            return "Unknown column '" + qualified.group(2) + "' in " + qualified.group(1) + "."
                    + Names.suggestion(
                            qualified.group(2),
                            columns.stream()
                                    .filter(column -> !column.equalsIgnoreCase(qualified.group(2)))
                                    .toList());
        }
        Matcher bare = NOT_IN_QUERY.matcher(message);
        if (bare.lookingAt()) {
            return "Unknown column '" + bare.group(1) + "'."
                    + Names.suggestion(
                            bare.group(1),
                            Stream.of(bare.group(2).split("\", \""))
                                    .filter(candidate -> !candidate.contains("serac:"))
                                    .toList());
        }
        return message;
    }
}
