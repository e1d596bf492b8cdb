package dev.serac.sql.internal.dml;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.function.ColumnAssignment;
import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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
    public static String select(Execution execution, String query, List<Field> given, List<Field> columns) {
        return AssignmentSql.rows(query, execution.workspace().describe(query), paths(given), columns);
    }

    /** The same for values that are still to be converted. */
    static String select(
            Execution execution,
            Plan input,
            List<Typed> values,
            List<Field> given,
            List<Field> columns,
            boolean byPosition) {
        requireCount(values.size(), given);
        ColumnAssignment assignment = new ColumnAssignment(byPosition, execution.clock());
        List<Attribute> converted = IntStream.range(0, values.size())
                .mapToObj(i -> new Attribute("", assignment.convert(values.get(i), given.get(i))))
                .toList();
        Queries queries = execution.queries();
        return select(
                execution,
                queries.sql(queries.analyser().projected(input, converted).plan()),
                given,
                columns);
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

    /** The rows of VALUES. As in Spark, the values for a column first take a common type. Where they have none, each is converted on its own. */
    static Relation listed(Execution execution, List<List<Expression>> rows, List<Field> given) {
        Analyser analyser = execution.queries().analyser();
        ColumnAssignment assignment = new ColumnAssignment(true, execution.clock());
        List<List<Typed>> converted = new ArrayList<>();
        for (List<Expression> row : rows) {
            requireCount(row.size(), given);
            converted.add(new ArrayList<>());
        }
        List<Attribute> columns = new ArrayList<>();
        for (Field column : given) {
            List<Expression> cells =
                    rows.stream().map(row -> row.get(columns.size())).toList();
            List<Typed> values = cells.stream()
                    .map(cell -> value(analyser, cell, column, List.of()))
                    .toList();
            Optional<DataType> common = commonType(values);
            for (int i = 0; i < values.size(); i++) {
                Typed value = values.get(i);
                converted
                        .get(i)
                        .add(assignment.convert(
                                common.map(type -> Casts.cast(value, type, execution.clock()))
                                        .orElse(value),
                                column));
            }
            columns.add(new Attribute(
                    column.name(), analyser.newColumn(IcebergTypes.toSql(column).type())));
        }
        return new Relation(
                new Plan.Values(
                        columns.stream()
                                .map(column -> (Typed.Column) column.value())
                                .toList(),
                        converted),
                columns);
    }

    /** Text meets no other type in VALUES. */
    private static Optional<DataType> commonType(List<Typed> values) {
        List<DataType> types = values.stream()
                .map(Typed::type)
                .filter(type -> type != DataType.Simple.VOID)
                .distinct()
                .toList();
        return types.size() < 2
                        || types.stream()
                                        .map(type -> type.contains(DataType.Simple.STRING::equals))
                                        .distinct()
                                        .count()
                                > 1
                ? Optional.empty()
                : CommonTypes.of(types);
    }

    /** A value for a column, which may be the word DEFAULT. */
    static Typed value(Analyser analyser, Expression expression, Field column, List<Attribute> row) {
        boolean isDefault = expression instanceof Expression.Name name
                && String.join(".", name.parts()).equalsIgnoreCase("DEFAULT")
                && row.stream().noneMatch(other -> other.name().equalsIgnoreCase("DEFAULT"));
        return isDefault
                ? TableValues.defaultOf(column)
                : analyser.expression(expression, row).value();
    }
}
