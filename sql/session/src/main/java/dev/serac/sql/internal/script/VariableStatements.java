package dev.serac.sql.internal.script;

import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.parse.TypeParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** DECLARE, SET VAR and DROP TEMPORARY VARIABLE. */
public final class VariableStatements {
    private VariableStatements() {}

    public static Statement declare(Cursor in) {
        boolean replace = in.accept("OR", "REPLACE");
        if (in.remaining().size() > 2 && in.peek(1).isName() && !in.peek(1).is("DEFAULT")) {
            in.acceptAny("VARIABLE", "VAR");
        }
        Position at = Position.of(in);
        List<List<String>> names = distinct(in.separated(Cursor::dottedName), at);
        if (in.atEnd()) {
            throw in.expected("a type, or DEFAULT and a value");
        }
        DataType type = in.at("DEFAULT") || in.at("=") ? null : TypeParser.parse(in);
        Expression given = in.acceptAny("DEFAULT", "=")
                ? ExpressionParser.parse(in)
                : new Expression.Constant(at, DataType.Simple.VOID, null);
        return execution -> {
            SessionVariables variables = execution.session().variables();
            for (List<String> name : names) {
                if (!replace && variables.find(name).isPresent()) {
                    throw at.error(
                            ErrorCode.VARIABLE_ALREADY_EXISTS,
                            "The variable " + String.join(".", name)
                                    + " exists already. Use DECLARE OR REPLACE, or SET VAR.");
                }
            }
            Typed.Literal value = evaluate(execution, type == null ? given : cast(given, type));
            names.forEach(name -> variables.put(name, new SessionVariables.Declared(given, value)));
            return Outcome.done("");
        };
    }

    /** From after the word VAR. */
    public static Statement set(Cursor in) {
        Position at = Position.of(in);
        if (in.peek().isParentheses()) {
            List<List<String>> names = in.listInParentheses(Cursor::dottedName);
            in.expect("=");
            return fromRow(at, names, in.parenthesised(QueryParser::parse));
        }
        List<Optional<Expression>> values = new ArrayList<>();
        List<List<String>> names = distinct(
                in.separated(assignment -> {
                    List<String> name = assignment.dottedName();
                    assignment.expect("=");
                    values.add(
                            assignment.accept("DEFAULT")
                                    ? Optional.empty()
                                    : Optional.of(ExpressionParser.parse(assignment)));
                    return name;
                }),
                at);
        return execution -> {
            List<Typed.Literal> results = new ArrayList<>();
            for (SessionVariables.Declared variable : declared(execution, names)) {
                Expression value = values.get(results.size()).orElse(variable.byDefault());
                results.add(evaluate(execution, cast(value, variable.value().type())));
            }
            return assign(execution, names, results);
        };
    }

    /** Sets variables to the columns of a query's only row, or to NULL if it has none. */
    static Statement fromRow(Position at, List<List<String>> targets, Query query) {
        List<List<String>> names = distinct(targets, at);
        return execution -> {
            List<DataType> types = declared(execution, names).stream()
                    .map(variable -> variable.value().type())
                    .toList();
            List<String> columns = names.stream().map(SessionVariables::key).toList();
            Expression row = new Expression.FunctionCall(
                    at,
                    "struct",
                    IntStream.range(0, types.size())
                            .mapToObj(i -> cast(new Expression.Name(at, List.of(columns.get(i))), types.get(i)))
                            .toList());
            Query rows = new Query.Select(at, new Query.Aliased(at, query, null, columns), List.of(row));
            List<?> values = (List<?>)
                    evaluate(execution, new Expression.ScalarSubquery(at, rows)).value();
            return assign(
                    execution,
                    names,
                    IntStream.range(0, types.size())
                            .mapToObj(i -> new Typed.Literal(types.get(i), values == null ? null : values.get(i)))
                            .toList());
        };
    }

    /** From after the word VARIABLE. */
    public static Statement drop(Cursor in) {
        boolean ifExists = in.accept("IF", "EXISTS");
        List<String> name = in.dottedName();
        return execution -> {
            SessionVariables variables = execution.session().variables();
            if (!ifExists) {
                variables.require(name, ErrorCode.VARIABLE_NOT_FOUND);
            }
            variables.remove(name);
            return Outcome.done("");
        };
    }

    static Typed.Literal evaluate(Execution execution, Expression value) {
        Queries queries = execution.queries();
        return queries.evaluate(queries.analyser().expression(value, List.of()).value());
    }

    private static List<SessionVariables.Declared> declared(Execution execution, List<List<String>> names) {
        return names.stream()
                .map(name -> execution.session().variables().require(name, ErrorCode.UNRESOLVED_VARIABLE))
                .toList();
    }

    private static Outcome assign(Execution execution, List<List<String>> names, List<Typed.Literal> values) {
        List<SessionVariables.Declared> before = declared(execution, names);
        for (int i = 0; i < names.size(); i++) {
            execution
                    .session()
                    .variables()
                    .put(
                            names.get(i),
                            new SessionVariables.Declared(before.get(i).byDefault(), values.get(i)));
        }
        return Outcome.done("");
    }

    private static Expression cast(Expression value, DataType type) {
        return new Expression.Cast(value.at(), value, type, false);
    }

    private static List<List<String>> distinct(List<List<String>> names, Position at) {
        Set<String> seen = new HashSet<>();
        for (List<String> name : names) {
            if (!seen.add(SessionVariables.key(name))) {
                throw at.error(
                        ErrorCode.DUPLICATE_ASSIGNMENTS, "The variable " + String.join(".", name) + " is named twice.");
            }
        }
        return names;
    }
}
