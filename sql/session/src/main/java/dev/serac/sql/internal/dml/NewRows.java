package dev.serac.sql.internal.dml;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.ColumnAssignment;
import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Names;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns the values of a query into whole rows of a table. */
public final class NewRows {
    private NewRows() {}

    /** The table's columns of these names, each once. */
    public static List<Field> named(List<Field> columns, List<String> names) {
        return named(columns, names, ErrorCode.UNRESOLVED_COLUMN, ErrorCode.COLUMN_ALREADY_EXISTS);
    }

    static List<Field> named(List<Field> columns, List<String> names, ErrorCode ifUnknown, ErrorCode ifTwice) {
        List<String> all = columns.stream().map(Field::name).toList();
        List<Field> found = new ArrayList<>();
        for (String name : names) {
            Field column = columns.get(all.indexOf(
                    Names.match(name, all).orElseThrow(() -> Names.unknown(ifUnknown, "column", name, all))));
            if (found.contains(column)) {
                throw new InvalidInputException(ifTwice, "The column '" + name + "' is given twice.");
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
            Execution execution, Relation rows, List<Field> given, List<Field> columns, ColumnAssignment assignment) {
        requireDefaults(given, columns, ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE);
        List<Attribute> values = rows.shown();
        List<Attribute> converted = IntStream.range(0, values.size())
                .mapToObj(
                        i -> new Attribute("", assignment.convert(values.get(i).value(), given.get(i))))
                .toList();
        Queries queries = execution.queries();
        return select(
                execution,
                queries.sql(queries.analyser().projected(rows.plan(), converted).plan()),
                given,
                columns);
    }

    static void requireDefaults(List<Field> given, List<Field> columns, ErrorCode code) {
        for (Field column : columns) {
            if (column.required() && ValueJson.writeDefault(column) == null && !given.contains(column)) {
                throw new InvalidInputException(
                        code, "The column '" + column.name() + "' is NOT NULL and has no default. Give it a value.");
            }
        }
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

    /** The rows of a query, whose items may be the word DEFAULT if nothing else has that name. */
    static Relation selected(Analyser analyser, Query query, List<Field> given) {
        try {
            return analyser.query(query);
        } catch (InvalidInputException e) {
            if (e.code() != ErrorCode.UNRESOLVED_COLUMN) {
                throw e;
            }
            return analyser.query(withDefaults(query, given));
        }
    }

    private static Query withDefaults(Query query, List<Field> given) {
        if (query instanceof Query.With with) {
            return new Query.With(with.recursive(), with.tables(), withDefaults(with.body(), given));
        } else if (query instanceof Query.Sort sort) {
            return new Query.Sort(withDefaults(sort.input(), given), sort.keys(), sort.distribution());
        } else if (query instanceof Query.Limit limit) {
            return new Query.Limit(withDefaults(limit.input(), given), limit.count(), limit.offset());
        } else if (query instanceof Query.Select select
                && select.items().size() == given.size()
                && select.items().stream().noneMatch(Expression.Star.class::isInstance)) {
            List<Expression> items = new ArrayList<>();
            for (Expression item : select.items()) {
                Field column = given.get(items.size());
                items.add(
                        isDefault(item instanceof Expression.Alias alias ? alias.value() : item)
                                ? new Expression.Given(
                                        item.at(), new Parameter(column.type(), ValueJson.writeDefault(column)))
                                : item);
            }
            return new Query.Select(
                    select.at(),
                    select.input(),
                    select.distinct(),
                    items,
                    select.groupBy(),
                    select.having(),
                    select.windows());
        }
        return query;
    }

    /** A value for a column, which may be the word DEFAULT. */
    static Typed value(Analyser analyser, Expression expression, Field column, List<Attribute> row) {
        if (expression instanceof Expression.Constant constant) {
            return new Typed.Literal(constant.type(), constant.value());
        } else if (expression instanceof Expression.TypedText literal) {
            return analyser.expression(literal.beside(IcebergTypes.toSql(column.type())), row)
                    .value();
        }
        return isDefault(expression)
                        && row.stream().noneMatch(other -> other.name().equalsIgnoreCase("DEFAULT"))
                ? TableValues.defaultOf(column)
                : analyser.expression(expression, row).value();
    }

    private static boolean isDefault(Expression expression) {
        return expression instanceof Expression.Name name
                && String.join(".", name.parts()).equalsIgnoreCase("DEFAULT");
    }
}
