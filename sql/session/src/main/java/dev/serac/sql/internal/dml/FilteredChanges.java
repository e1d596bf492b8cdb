package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.engine.internal.change.RowChange;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A DELETE or UPDATE that a program gives as a filter and values, with no SQL.
 *
 * @param filter bound to the columns
 */
public record FilteredChanges(List<String> table, List<Field> columns, Expr filter) {
    /** Every name starts with it, so that a struct with the table's name is not taken for the table. */
    private static final String ALIAS = "target";

    public Statement delete() {
        return new RowStatement(
                RowChange.Command.DELETE, table, ALIAS, null, expression(filter), RowStatement.DELETING);
    }

    public Statement update(Map<FieldPath, Parameter> values) {
        WhenClause clause = new WhenClause(
                RowChange.When.MATCHED,
                null,
                RowChange.Action.UPDATE,
                values.keySet().stream().map(FilteredChanges::name).toList(),
                values.values().stream().map(FilteredChanges::given).toList());
        return new RowStatement(RowChange.Command.UPDATE, table, ALIAS, null, expression(filter), List.of(clause));
    }

    private Expression expression(Expr part) {
        if (part instanceof Expr.Junction junction) {
            return call(
                    junction.all() ? "and" : "or",
                    junction.parts().stream().map(this::expression).toList());
        }
        if (!(part instanceof Condition condition)) {
            return given(Parameter.of(part.equals(Expr.TRUE)));
        }
        Field field = condition.field();
        List<Expression> operands = Stream.concat(
                        Stream.of(new Expression.Name(Position.NONE, name(FieldPath.require(columns, field.id())))),
                        condition.values().stream().map(value -> given(new Parameter(field.type(), value))))
                .toList();
        return switch (condition.op()) {
            case IS_NULL -> call("isnull", operands);
            case NOT_NULL -> call("isnotnull", operands);
            case LT -> call("<", operands);
            case LE -> call("<=", operands);
            case GT -> call(">", operands);
            case GE -> call(">=", operands);
            case IN -> operands.size() == 1 ? expression(Expr.FALSE) : call("in", operands);
            case STARTS_WITH -> call("startswith", operands);
            case NOT_IN, NOT_STARTS_WITH ->
                operands.size() == 1
                        ? call("isnotnull", operands)
                        : call("not", List.of(expression(condition.negate())));
            case INTERSECTS, TRANSFORMED -> throw new IllegalArgumentException(condition + " only prunes files");
        };
    }

    private static List<String> name(FieldPath path) {
        return Stream.concat(Stream.of(ALIAS), path.names().stream()).toList();
    }

    private static Expression given(Parameter value) {
        return new Expression.Given(Position.NONE, value);
    }

    private static Expression call(String function, List<Expression> operands) {
        return new Expression.FunctionCall(Position.NONE, function, operands);
    }
}
