package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.function.ColumnAssignment;
import dev.serac.dialect.internal.function.NestedLiterals;
import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.DuckDbTypes;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.RelationSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The VALUES of an INSERT. As in Spark, the values for a column first take a common type. Where they have none, each is converted on its own.
 *
 * @param given the column that each value of a row is for
 */
record ListedValues(Execution execution, List<Field> given, ColumnAssignment assignment) {
    /** DuckDB reads more rows than this sooner from a file than from SQL. */
    private static final int MOST_TO_SPELL_OUT = 200;

    /** The rows of one or more statements. A column may still have to be converted. */
    Relation of(Stream<List<List<Expression>>> statements) {
        List<List<Typed>> rows = new ArrayList<>();
        statements.forEach(listed -> rows.addAll(
                unified(listed.stream().map(row -> analysed(row, List.of())).toList())));
        for (int i = 0; i < given.size(); i++) {
            int at = i;
            // Literals convert without the engine. Other values are converted as a whole column, if they can be.
            if (typesAt(rows, at).size() > 1
                    || (TableValues.isPlain(IcebergTypes.toSql(given.get(at).type())) && areLiterals(rows, at))) {
                rows.forEach(row -> row.set(at, assignment.convert(row.get(at), given.get(at))));
            }
            List<DataType> types = typesAt(rows, at);
            DataType type = types.isEmpty() ? IcebergTypes.toSql(given.get(at).type()) : types.get(0);
            rows.forEach(row -> row.set(at, Casts.cast(row.get(at), type, execution.clock())));
        }
        return rows.size() > MOST_TO_SPELL_OUT
                        && IntStream.range(0, given.size()).allMatch(at -> canSpool(rows, at))
                ? spooled(rows)
                : spelledOut(rows);
    }

    /** @param columns those that the cells can name */
    List<Typed> analysed(List<Expression> cells, List<Attribute> columns) {
        NewRows.requireCount(cells.size(), given);
        List<Typed> row = new ArrayList<>(cells.size());
        for (Expression cell : cells) {
            row.add(NestedLiterals.folded(
                    NewRows.value(execution.queries().analyser(), cell, given.get(row.size()), columns)));
        }
        return row;
    }

    /** Changes the rows of one statement in place. */
    List<List<Typed>> unified(List<List<Typed>> rows) {
        for (int at = 0; at < given.size() && rows.size() > 1; at++) {
            List<DataType> types = typesAt(rows, at);
            if (types.size() > 1) {
                DataType common = commonType(types);
                // Structs that name their members differently are not in one order.
                ColumnAssignment byName = new ColumnAssignment(false, assignment.hasParameters(), assignment.clock());
                for (List<Typed> row : rows) {
                    row.set(
                            at,
                            common == null
                                    ? byName.convert(row.get(at), given.get(at))
                                    : NestedLiterals.cast(row.get(at), common, assignment.clock()));
                }
            }
        }
        return rows;
    }

    /** Text meets no other type in VALUES. */
    private static @Nullable DataType commonType(List<DataType> types) {
        DataType common = CommonTypes.of(types).orElse(null);
        return common == null || types.stream().anyMatch(type -> losesText(type, common)) ? null : common;
    }

    private static boolean losesText(DataType type, DataType common) {
        return (type == DataType.Simple.STRING && common != type)
                || IntStream.range(0, type.parts().size())
                        .anyMatch(i ->
                                losesText(type.parts().get(i), common.parts().get(i)));
    }

    /** Without that of a bare NULL. */
    private static List<DataType> typesAt(List<List<Typed>> rows, int at) {
        return rows.stream()
                .map(row -> row.get(at).type())
                .filter(type -> type != DataType.Simple.VOID)
                .distinct()
                .toList();
    }

    private static boolean areLiterals(List<List<Typed>> rows, int at) {
        return rows.stream().allMatch(row -> row.get(at) instanceof Typed.Literal);
    }

    private static boolean canSpool(List<List<Typed>> rows, int at) {
        DataType type = rows.get(0).get(at).type();
        boolean plain = !type.contains(part -> !isPlainOrHoldsPlain(part));
        return IcebergTypes.toSql(IcebergTypes.toIceberg(type)).equals(type)
                && rows.stream()
                        .allMatch(row ->
                                row.get(at) instanceof Typed.Literal literal && (literal.value() == null || plain));
    }

    private static boolean isPlainOrHoldsPlain(DataType part) {
        return part instanceof DataType.Struct struct
                ? !struct.members().isEmpty() && DuckDbTypes.memberNames(struct).equals(struct.names())
                : part instanceof DataType.ArrayOf || (TableValues.isPlain(part) && part != DataType.Simple.VOID);
    }

    private Relation spooled(List<List<Typed>> rows) {
        List<Field> columns = IntStream.range(0, given.size())
                .mapToObj(i -> Field.optional(
                        "c" + i, IcebergTypes.toIceberg(rows.get(0).get(i).type())))
                .toList();
        QuerySource.Relation spool = new QuerySource.Fixed(
                columns,
                run -> RowSpool.select(
                        run.workspace(),
                        columns,
                        rows.stream().map(row -> internal(row, columns)).iterator()));
        return execution.queries().analyser().scan(new RelationSource(spool));
    }

    private static List<@Nullable Object> internal(List<Typed> literals, List<Field> columns) {
        List<@Nullable Object> values = new ArrayList<>(literals.size());
        for (Typed literal : literals) {
            values.add(TableValues.internal(columns.get(values.size()).type(), ((Typed.Literal) literal).value()));
        }
        return values;
    }

    private Relation spelledOut(List<List<Typed>> rows) {
        List<Typed.Column> columns = rows.get(0).stream()
                .map(value -> execution.queries().analyser().newColumn(value.type()))
                .toList();
        return new Relation(
                new Plan.Values(columns, rows),
                columns.stream().map(column -> new Attribute("", column)).toList());
    }
}
