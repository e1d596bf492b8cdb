package dev.serac.sql.internal.dml;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.EngineMessages;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.query.QueryBuilder;
import java.util.ArrayList;
import java.util.List;

/** Turns the values of a query into whole rows of a table. */
public final class NewRows {
    private NewRows() {}

    /** The table's columns of these names, each once. */
    public static List<Field> named(List<Field> columns, List<String> names) {
        List<String> all = columns.stream().map(Field::name).toList();
        List<Field> found = new ArrayList<>();
        for (String name : names) {
            Field column = columns.get(all.indexOf(Names.match(name, all)
                    .orElseThrow(() -> Names.unknown(ErrorCode.UNRESOLVED_COLUMN, "column", name, all))));
            if (found.contains(column)) {
                throw new InvalidInputException(
                        ErrorCode.COLUMN_ALREADY_EXISTS, "The column '" + name + "' is given twice.");
            }
            found.add(column);
        }
        return found;
    }

    /**
     * A query with every column of the table, where those not given take their defaults.
     *
     * @param given the column that each of the query's values is for
     */
    public static String select(String query, List<EngineType.Member> values, List<Field> given, List<Field> columns) {
        requireCount(values.size(), given);
        return AssignmentSql.rows(query, values, paths(given), columns);
    }

    static List<FieldPath> paths(List<Field> columns) {
        return columns.stream().map(column -> new FieldPath(List.of(column))).toList();
    }

    static void requireCount(int values, List<Field> given) {
        if (values != given.size()) {
            throw new InvalidInputException(
                    ErrorCode.INSERT_COLUMN_ARITY_MISMATCH,
                    "There " + (values == 1 ? "is " : "are ") + Outcome.count(values, "value")
                            + " for " + Outcome.count(given.size(), "column") + ": "
                            + given.stream().map(Field::name).collect(joining(", "))
                            + ". Give one for each, or name the columns to fill.");
        }
    }

    /** Writes a row of VALUES. Each value is cast on its own, since a type common to all rows could round some of them. */
    static void listed(QueryBuilder query, List<Cursor> cells, List<Field> given) {
        for (int i = 0; i < cells.size(); i++) {
            Type type = given.get(i).type();
            boolean cast = switch (type.kind()) {
                case STRUCT, LIST, MAP, BINARY, FIXED, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
                default -> true;
            };
            value(
                    query.text((i == 0 ? "" : ", ") + (cast ? EngineMessages.CAST_FOR_COLUMN : "")),
                    cells.get(i),
                    given.get(i));
            query.text(cast ? " AS " + Sql.type(type) + ")" : "");
        }
    }

    /** Writes a value for a column, which may be the word DEFAULT. */
    static void value(QueryBuilder query, Cursor expression, Field column) {
        if (expression.remaining().size() == 1 && expression.at("DEFAULT")) {
            query.text(AssignmentSql.defaultOf(column));
        } else {
            query.text("(").expression(expression).text(")");
        }
    }
}
