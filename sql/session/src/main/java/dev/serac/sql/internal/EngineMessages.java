package dev.serac.sql.internal;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rewords the engine's errors, which speak of the generated query, in terms of the user's own. */
final class EngineMessages {
    private static final Pattern GENERATED_COLUMN = Pattern.compile(" when casting from source column c\\d+$");

    /** The engine adds whole numbers in 128 bits. */
    private static final Pattern LARGE_SUM = Pattern.compile("Type INT128 with value (\\S+) .* destination type INT64");

    private static final Pattern NOT_IN_RELATION =
            Pattern.compile("(?:Values list|Table) \"(.*)\" does not have a column named \"(.*)\"");
    private static final Pattern NOT_IN_QUERY =
            Pattern.compile("Referenced column \"(.*)\" not found in FROM clause!\\s*Candidate bindings: \"(.*)\"");

    private EngineMessages() {}

    /** @param columns those of the statement's tables */
    static InvalidInputException reworded(InvalidInputException failure, Collection<String> columns) {
        ErrorCode code = failure.code();
        String message =
                GENERATED_COLUMN.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
        Matcher sum = LARGE_SUM.matcher(message);
        if (code == ErrorCode.UNRESOLVED_COLUMN) {
            message = unknownColumn(message, columns);
        } else if (code == ErrorCode.SCALAR_SUBQUERY_TOO_MANY_ROWS) {
            message =
                    "A subquery that stands for one value gave more than one row. Aggregate its rows, or give it a LIMIT 1.";
        } else if (sum.matches()) {
            message = "The result " + sum.group(1)
                    + " does not fit in BIGINT. Cast the values to DECIMAL(38,0) before adding them.";
            code = ErrorCode.ARITHMETIC_OVERFLOW;
        }
        return new InvalidInputException(code, message, failure.getCause());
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
