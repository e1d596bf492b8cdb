package dev.serac.sql.internal.script;

import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.StatementKind;
import dev.serac.sql.internal.StatementParser;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * EXECUTE IMMEDIATE: runs a statement whose text is a value.
 *
 * @param into the variables that take the row of a query
 */
public record ExecuteImmediate(Expression text, List<List<String>> into, List<Expression> using) implements Statement {
    public static Statement parse(Cursor in) {
        in.expect("IMMEDIATE");
        return new ExecuteImmediate(
                ExpressionParser.parse(in),
                in.accept("INTO") ? in.list(Cursor::dottedName) : List.of(),
                in.accept("USING") ? arguments(in) : List.of());
    }

    private static List<Expression> arguments(Cursor in) {
        return in.remaining().size() == 1
                ? in.list(ExecuteImmediate::argument)
                : in.separated(ExecuteImmediate::argument);
    }

    private static Expression argument(Cursor in) {
        Expression value = ExpressionParser.parse(in);
        return in.accept("AS") ? new Expression.Alias(value.at(), value, List.of(in.name())) : value;
    }

    @Override
    public Outcome run(Execution execution) {
        Typed.Literal given = VariableStatements.evaluate(execution, text);
        if (given.type() != DataType.Simple.STRING || !(given.value() instanceof String sql)) {
            throw text.at().error(ErrorCode.DATATYPE_MISMATCH, "EXECUTE IMMEDIATE takes text that is not NULL.");
        }
        Cursor statement = bound(execution, Script.single(sql));
        if (statement.at("EXECUTE") || StatementKind.of(statement) == StatementKind.TRANSACTION) {
            throw text.at().unsupported(statement.peek().upper() + " within EXECUTE IMMEDIATE");
        }
        return (into.isEmpty()
                        ? StatementParser.parse(statement)
                        : VariableStatements.fromRow(text.at(), into, Queries.parse(statement)))
                .run(execution);
    }

    /** A value is named by its alias, or by the variable that it is. */
    private Cursor bound(Execution execution, Cursor written) {
        boolean byPosition = Placeholders.count(written.remaining()) > 0;
        List<Parameter> listed = new ArrayList<>();
        Map<String, Parameter> named = new HashMap<>();
        for (Expression argument : using) {
            Parameter value = parameter(execution, argument);
            List<String> name = argument instanceof Expression.Alias alias
                    ? alias.names()
                    : argument instanceof Expression.Name variable ? variable.parts() : List.of();
            if (byPosition) {
                listed.add(value);
            } else if (!name.isEmpty() && named.put(name.get(name.size() - 1), value) != null) {
                throw argument.at()
                        .error(
                                ErrorCode.DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT,
                                "The parameter '" + name.get(name.size() - 1) + "' is given twice.");
            }
        }
        return execution.session().resolved(Placeholders.bind(written, listed), named, execution.progress());
    }

    private static Parameter parameter(Execution execution, Expression argument) {
        DataType type =
                execution.queries().analyser().expression(argument, List.of()).type();
        Type stored = IcebergTypes.toIceberg(type);
        if (!IcebergTypes.toSql(stored).equals(type)) {
            throw argument.at()
                    .unsupported("a parameter of the type " + type.sql() + ". Use a variable in the statement");
        }
        return new Parameter(stored, execution.queries().evaluate(argument, Field.optional("parameter", stored)));
    }
}
