package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Call;
import dev.serac.dialect.internal.function.Functions;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.SessionNames;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One call of a function: its arguments and clauses are analysed here, and its family says what it means. */
final class CallAnalyser implements Call.Context {
    private final Analyser analyser;
    private final Expression.FunctionCall call;
    private final Scope scope;
    /** What each of the call's arguments was written as, once stars have become columns. */
    private final List<Expression> written = new ArrayList<>();

    CallAnalyser(Analyser analyser, Expression.FunctionCall call, Scope scope) {
        this.analyser = analyser;
        this.call = call;
        this.scope = scope;
    }

    /** What a function or operator makes of values that are analysed already. */
    static Typed apply(Analyser analyser, Position at, String function, Typed... values) {
        CallAnalyser context =
                new CallAnalyser(analyser, new Expression.FunctionCall(at, function, List.of()), Scope.EMPTY);
        return Functions.resolve(new Call(
                function,
                at,
                Stream.of(values).map(value -> new Argument(value, "a value")).toList(),
                Typed.Options.NONE,
                context));
    }

    /** Every catalog has the same functions in its namespace {@code system}. */
    static String nameOf(Expression.FunctionCall call) {
        List<String> parts = call.name();
        boolean inCatalog = parts.size() == 3 && parts.get(1).equalsIgnoreCase("system");
        return String.join(".", parts.subList(inCatalog ? 1 : 0, parts.size())).toLowerCase(Locale.ROOT);
    }

    Argument analyse() {
        String name = nameOf(call);
        Expression.Clauses clauses = call.clauses();
        Functions.Kind kind = Functions.kindOf(name).orElse(Functions.Kind.SCALAR);
        checkClauses(name, kind, clauses);
        Scope inner = kind == Functions.Kind.AGGREGATE && clauses.over() == null ? scope.inputsFirst() : scope;
        int outerUses = scope.outer() == null ? 0 : scope.outer().used().size();
        List<Argument> arguments = arguments(name, inner);
        if (name.equals("[]")
                && holdsFields(arguments.get(0).type())
                && arguments.get(1).value() instanceof Typed.Literal key
                && key.type() == STRING
                && key.value() != null) {
            return analyser.expressions.field(arguments.get(0), (String) key.value(), call.at());
        }
        Argument filter = clauses.filter() == null ? null : analyser.expressions.analyse(clauses.filter(), inner);
        WindowAnalyser windows = new WindowAnalyser(analyser, call.at(), inner);
        WindowAnalyser.Order order = windows.withinGroup(clauses.withinGroup(), name);
        WindowAnalyser.Analysed over = clauses.over() == null ? null : windows.window(clauses.over(), name, arguments);
        Typed.Options options = new Typed.Options(
                clauses.distinct(),
                Boolean.TRUE.equals(clauses.ignoreNulls()),
                order.keys(),
                filter == null ? null : analyser.expressions.condition(filter, call.at()),
                over == null ? null : over.window());
        Call resolved = new Call(name, call.at(), arguments, options, this);
        if (analyser.context.isRestricted()) {
            RestrictedCalls.check(resolved, call.at());
        }
        Typed value = Memberships.withNegationMoved(Functions.resolve(resolved));
        if (TimeWindows.isFunction(name)) {
            return TimeWindows.columnOf(resolved, scope);
        } else if (kind != Functions.Kind.SCALAR) {
            checkNesting(value);
        }
        if (options.filter() != null) {
            value = Guards.withinFilter(value, options.filter());
        }
        if (kind == Functions.Kind.AGGREGATE && over == null) {
            value = inOwningQuery(value, outerUses);
        }
        return new Argument(
                value,
                resolved.text()
                        + (order.keys().isEmpty() ? "" : " WITHIN GROUP (ORDER BY " + order.text() + ")")
                        + (filter == null ? "" : " FILTER (WHERE " + filter.text() + ")")
                        + (over == null ? "" : " OVER " + over.text()));
    }

    @Override
    public SessionClock clock() {
        return analyser.context.clock();
    }

    @Override
    public Optional<SessionNames> sessionNames() {
        return analyser.context.sessionNames();
    }

    @Override
    public Typed.Literal evaluate(Typed constant) {
        return analyser.context.evaluate(constant);
    }

    @Override
    public void checkNotCancelled() {
        analyser.context.checkNotCancelled();
    }

    @Override
    public Argument lambda(int index, List<DataType> types) {
        Expression.Lambda lambda = (Expression.Lambda) written.get(index);
        List<String> names = lambda.variables();
        if (names.size() > types.size()
                || names.stream()
                                .map(name -> name.toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        < names.size()) {
            throw lambda.at()
                    .error(
                            ErrorCode.INVALID_LAMBDA_FUNCTION_CALL,
                            "This lambda takes at most " + types.size() + " variables, with different names.");
        }
        List<Typed.Variable> variables = IntStream.range(0, names.size())
                .mapToObj(i -> new Typed.Variable(scope.variables().size(), i, types.get(i)))
                .toList();
        Argument body = analyser.expressions.analyse(
                lambda.body(),
                scope.withVariables(IntStream.range(0, names.size())
                        .mapToObj(i -> new Attribute(names.get(i), variables.get(i)))
                        .toList()));
        return new Argument(
                new Typed.Lambda(variables, body.value()),
                "lambdafunction(" + body.text() + ", namedlambdavariable()".repeat(names.size()) + ")");
    }

    /**
     * An aggregate of nothing but outer columns belongs to the outer query, and the subquery sees it as a column.
     *
     * @param usesBefore how many uses of the outer query came before its arguments
     */
    private Typed inOwningQuery(Typed value, int usesBefore) {
        Scope.Outer outer = scope.outer();
        if (outer == null
                || outer.used().size() == usesBefore
                || value.contains(
                        part -> part instanceof Typed.Column && !outer.scope().isInput(part))) {
            return value;
        }
        outer.used().subList(usesBefore, outer.used().size()).clear();
        return value.replace(part -> {
            if (!part.isGroupAggregate()) {
                return null;
            }
            Typed.Column column = analyser.newColumn(part.type());
            outer.used().add(new Plan.Assignment(column, part));
            return column;
        });
    }

    private static boolean holdsFields(DataType type) {
        return type instanceof DataType.Struct
                || (type instanceof DataType.ArrayOf array && array.element() instanceof DataType.Struct);
    }

    private List<Argument> arguments(String name, Scope inner) {
        List<Argument> arguments = new ArrayList<>();
        for (Expression argument : NamedArguments.inOrder(name, call)) {
            if (!(argument instanceof Expression.Star star)) {
                arguments.add(
                        argument instanceof Expression.Lambda
                                ? Call.OPEN_LAMBDA
                                : analyser.expressions.analyse(argument, inner));
            } else if (name.equals("count")
                    && call.arguments().size() == 1
                    && star.qualifier().isEmpty()
                    && !call.clauses().distinct()) {
                arguments.add(Argument.of(Typed.Literal.of(1), clock()));
            } else if (name.equals("count")
                    && call.arguments().size() == 1
                    && !call.clauses().distinct()
                    && star.qualifier().size() == 1
                    && inner.inputs().stream().anyMatch(column -> column.isQualifiedBy(star.qualifier()))) {
                throw star.at()
                        .error(
                                ErrorCode.PARSE_SYNTAX_ERROR,
                                "count of a table's star could count all rows, or those with no NULL. Write count(*), or name the columns.");
            } else {
                Stars.expand(analyser, star, inner)
                        .forEach(column -> arguments.add(new Argument(column.value(), column.name(), column.name())));
            }
            written.addAll(Collections.nCopies(arguments.size() - written.size(), argument));
        }
        for (Argument other : List.copyOf(arguments)) {
            for (int i = 0; other.type() instanceof DataType.Extra && i < written.size(); i++) {
                if (written.get(i) instanceof Expression.TypedText literal) {
                    arguments.set(i, analyser.expressions.analyse(literal.beside(other.type()), inner));
                }
            }
        }
        return arguments;
    }

    private void checkClauses(String name, Functions.Kind kind, Expression.Clauses clauses) {
        boolean aggregating = clauses.distinct()
                || clauses.filter() != null
                || !clauses.withinGroup().isEmpty();
        if (Functions.kindOf(name).isEmpty()) {
            return;
        } else if (kind == Functions.Kind.WINDOW
                ? aggregating
                : kind != Functions.Kind.AGGREGATE && !clauses.isEmpty()) {
            throw call.at()
                    .error(
                            ErrorCode.PARSE_SYNTAX_ERROR,
                            name + " is no aggregate, so it takes none of their clauses, such as DISTINCT or FILTER.");
        } else if (kind == Functions.Kind.WINDOW && clauses.over() == null) {
            throw call.at().error(ErrorCode.WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE, name + " needs OVER and a window.");
        }
    }

    private void checkNesting(Typed value) {
        if (value.contains(part -> part instanceof Typed.Aggregate outer
                && outer.children().stream()
                        .anyMatch(child -> child.contains(inner -> inner instanceof Typed.Generator
                                || (inner instanceof Typed.Aggregate && outer.isGroupAggregate()))))) {
            throw call.at()
                    .error(
                            ErrorCode.NESTED_AGGREGATE_FUNCTION,
                            nameOf(call)
                                    + " cannot take the result of an aggregate, window function or generator of the same query. Use a subquery.");
        }
    }
}
