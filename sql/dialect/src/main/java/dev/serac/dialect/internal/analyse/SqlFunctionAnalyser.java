package dev.serac.dialect.internal.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes the body of a SQL function out in the place of a call, so that filters in it prune as any others do. */
final class SqlFunctionAnalyser {
    private final Analyser caller;
    private final Analyser inside;
    private final SqlFunction function;
    private final Position at;

    SqlFunctionAnalyser(Analyser caller, AnalysisContext.Routine routine, Position at) {
        this.caller = caller;
        this.function = routine.definition();
        this.at = at;
        List<String> key = List.of(function.name() + "()");
        if (caller.views.contains(key)) {
            throw at.error(ErrorCode.USER_DEFINED_FUNCTIONS, "The function " + function.name() + " would call itself.");
        }
        this.inside = caller.inside(key, routine.context());
    }

    /** Analyses the body for any arguments, and gives the function with the type that it returns. */
    SqlFunction checked() {
        function.inputs().stream().filter(input -> input.byDefault() != null).forEach(this::defaultOf);
        List<Typed> inputs = function.inputs().stream()
                .<Typed>map(input -> caller.newColumn(input.type()))
                .toList();
        DataType returned = function.rows() == null
                ? value(inputs, 0).type()
                : new DataType.Struct(rows(inputs).members());
        return new SqlFunction(at, function.name(), function.inputs(), returned, function.value(), function.rows());
    }

    Argument scalar(Expression.FunctionCall call, Scope scope) {
        if (function.value() == null) {
            throw at.error(ErrorCode.NOT_A_SCALAR_FUNCTION, function.name() + " gives a table. Call it in FROM.");
        }
        List<Argument> arguments = arguments(call, scope);
        // A literal goes in as it is, for the functions that need a constant. A column stands in for any other.
        List<Typed> inputs = arguments.stream()
                .map(argument -> argument.value() instanceof Typed.Literal
                        ? argument.value()
                        : caller.newColumn(argument.type()))
                .toList();
        Typed value = filled(
                value(inputs, scope.variables().size()),
                inputs,
                arguments.stream().map(Argument::value).toList());
        return new Argument(
                value,
                arguments.stream()
                        .limit(call.arguments().size())
                        .map(Argument::text)
                        .collect(joining(", ", function.name() + "(", ")")));
    }

    Relation table(Expression.FunctionCall call, Scope scope) {
        if (function.rows() == null) {
            throw at.error(
                    ErrorCode.NOT_A_TABLE_FUNCTION, function.name() + " gives a value, so it cannot stand in FROM.");
        }
        List<Typed> inputs = arguments(call, scope).stream()
                .map(argument -> repeatable(argument.value()))
                .toList();
        inputs.forEach(input -> ExpressionAnalyser.requirePerRow(input, at, "in the call of a table function"));
        return rows(inputs).qualified(List.of(function.name()));
    }

    /** The body with the arguments in the places of their inputs. Those that are not plain become the variables of one lambda around it. */
    private Typed filled(Typed body, List<Typed> inputs, List<Typed> arguments) {
        // DuckDB has no subquery within a lambda.
        boolean canBind = !body.contains(Typed.Subquery.class::isInstance);
        Map<Typed, Typed> values = new HashMap<>();
        Map<Typed, Typed> bound = new LinkedHashMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            if (canBind && !isPlain(arguments.get(i))) {
                bound.put(inputs.get(i), arguments.get(i));
            } else {
                values.put(inputs.get(i), repeatable(arguments.get(i)));
            }
        }
        return Lambdas.let(List.copyOf(bound.values()), variables -> {
            Iterator<Typed> variable = variables.iterator();
            bound.keySet().forEach(input -> values.put(input, variable.next()));
            return body.replace(part -> part instanceof Typed.Column ? values.get(part) : null);
        });
    }

    /** Whether it can be written wherever the body names it. */
    private static boolean isPlain(Typed value) {
        return value.isRepeatable()
                && !value.contains(part -> part instanceof Typed.Lambda
                        || part instanceof Typed.Subquery
                        || part instanceof Typed.Generator);
    }

    private Typed repeatable(Typed argument) {
        if (!argument.isRepeatable()) {
            throw at.unsupported("a random argument for a function that has a query. Work it out in a subquery first");
        }
        return argument;
    }

    /** @param lambdas how many lie around the call. The variables of the body's own must differ from theirs. */
    private Typed value(List<Typed> inputs, int lambdas) {
        Expression body = requireNonNull(function.value());
        Scope scope = scopeOf(inputs);
        for (int i = 0; i < lambdas; i++) {
            scope = scope.withVariables(List.of());
        }
        Typed value = inside.expressions.analyse(body, scope).value();
        ExpressionAnalyser.requirePerRow(value, body.at(), "in the body of a function, outside a query");
        return function.returned() == null ? value : converted(value, function.returned(), "The value");
    }

    private Relation rows(List<Typed> inputs) {
        List<Plan.Assignment> used = new ArrayList<>();
        Relation rows =
                inside.query(requireNonNull(function.rows()), scopeOf(inputs).inner(used));
        if (used.stream().anyMatch(input -> input.value().isGroupAggregate())) {
            throw at.unsupported("an aggregate of nothing but a function's parameters");
        }
        List<Attribute> shown = rows.shown();
        List<DataType.Member> columns =
                function.returned() instanceof DataType.Struct declared ? declared.members() : rows.members();
        if (columns.size() != shown.size()) {
            throw at.error(
                    ErrorCode.USER_DEFINED_FUNCTIONS,
                    function.name() + " declares " + columns.size() + " columns, and its query gives " + shown.size()
                            + ".");
        }
        return caller.projected(
                rows.plan(),
                IntStream.range(0, shown.size())
                        .mapToObj(i -> new Attribute(
                                columns.get(i).name(),
                                converted(
                                        shown.get(i).value(),
                                        columns.get(i).type(),
                                        "The column " + columns.get(i).name())))
                        .toList());
    }

    private Scope scopeOf(List<Typed> inputs) {
        return Scope.EMPTY.over(IntStream.range(0, inputs.size())
                .mapToObj(i -> new Attribute(function.inputs().get(i).name(), inputs.get(i))
                        .qualified(List.of(function.name())))
                .toList());
    }

    /** One for each input, in its type. */
    private List<Argument> arguments(Expression.FunctionCall call, Scope scope) {
        List<SqlFunction.Input> inputs = function.inputs();
        if (!call.clauses().isEmpty()) {
            throw at.error(
                    ErrorCode.PARSE_SYNTAX_ERROR,
                    function.name() + " is no aggregate, so it takes none of their clauses, such as DISTINCT or OVER.");
        }
        Map<Integer, Expression> placed = NamedArguments.placed(
                function.name(), inputs.stream().map(SqlFunction.Input::name).toList(), call);
        if (placed.size() > inputs.size()) {
            throw at.error(
                    ErrorCode.WRONG_NUM_ARGS,
                    function.name() + " is given " + placed.size() + " arguments, and takes " + inputs.size() + ".");
        }
        List<Argument> arguments = new ArrayList<>();
        for (SqlFunction.Input input : inputs) {
            Expression given = placed.get(arguments.size());
            arguments.add(
                    given == null ? defaultOf(input) : converted(caller.expressions.analyse(given, scope), input));
        }
        return arguments;
    }

    private Argument defaultOf(SqlFunction.Input input) {
        if (input.byDefault() == null) {
            throw at.error(
                    ErrorCode.REQUIRED_PARAMETER_NOT_FOUND,
                    function.name() + " needs its parameter '" + input.name() + "'.");
        }
        return converted(inside.expression(input.byDefault(), List.of()), input);
    }

    private Argument converted(Argument argument, SqlFunction.Input input) {
        return argument.with(converted(argument.value(), input.type(), "The parameter " + input.name()));
    }

    private Typed converted(Typed value, DataType type, String what) {
        if (!Casts.isAllowed(value.type(), type)) {
            throw at.error(
                    ErrorCode.DATATYPE_MISMATCH,
                    what + " of " + function.name() + " is " + type.sql() + ", to which "
                            + value.type().sql() + " cannot be cast.");
        }
        return caller.cast(value, type);
    }
}
