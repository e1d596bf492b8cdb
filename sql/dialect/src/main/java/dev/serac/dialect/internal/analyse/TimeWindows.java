package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Call;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A SELECT with {@code window} or {@code session_window}. Its input gets a row for each window that a row is in, and a column that no star
 * includes. The function's name reaches that column, and so does the whole call.
 */
final class TimeWindows {
    private final Analyser analyser;
    private final Scope scope;
    private Plan plan;

    private TimeWindows(Analyser analyser, Scope scope, Plan plan) {
        this.analyser = analyser;
        this.scope = scope;
        this.plan = plan;
    }

    static boolean isFunction(String name) {
        return name.equals("window") || name.equals("session_window");
    }

    static Relation added(Analyser analyser, Query.Select select, Relation input, Scope outside) {
        List<Expression> keys =
                select.groupBy() == null ? List.of() : select.groupBy().keys();
        for (List<Expression> place : List.of(keys, select.items())) {
            for (Expression expression : place) {
                if (unwrapped(expression) instanceof Expression.FunctionCall call
                        && isFunction(CallAnalyser.nameOf(call))) {
                    return new TimeWindows(analyser, outside.over(input.attributes()), input.plan()).with(call, keys);
                }
            }
        }
        return input;
    }

    /** The column that {@link #added} made for a call. */
    static Argument columnOf(Call call, Scope scope) {
        return scope.inputs().stream()
                .filter(input -> input.visibility() == Attribute.Visibility.WHEN_NAMED
                        && input.name().equals(call.text()))
                .map(input -> new Argument(input.value(), call.name(), call.name()))
                .findFirst()
                .orElseThrow(() -> call.unsupported(
                        call.name() + " here. A SELECT has one such window, as an item or a key of its GROUP BY"));
    }

    private static Expression unwrapped(Expression expression) {
        Expression value = expression instanceof Expression.Alias alias ? alias.value() : expression;
        return value instanceof Expression.FieldAccess field ? field.value() : value;
    }

    private Relation with(Expression.FunctionCall call, List<Expression> keys) {
        String name = CallAnalyser.nameOf(call);
        List<Argument> arguments = call.arguments().stream().map(this::perRow).toList();
        Typed window = column(new Typed.Generator(CallAnalyser.apply(
                analyser,
                call.at(),
                name,
                arguments.stream().map(Argument::value).toArray(Typed[]::new))));
        if (name.equals("session_window") && !keys.isEmpty()) {
            if (!keys.contains(call) || keys.stream().anyMatch(Expression.Constant.class::isInstance)) {
                throw call.at().unsupported("session_window unless GROUP BY writes out it and the other keys");
            }
            window = session(
                    window,
                    keys.stream()
                            .filter(key -> !key.equals(call))
                            .map(key -> perRow(key).value())
                            .toList());
        }
        List<Attribute> columns = new ArrayList<>(scope.inputs());
        for (String way :
                List.of(name, arguments.stream().map(Argument::text).collect(joining(", ", name + "(", ")")))) {
            columns.add(new Attribute(way, window).with(Attribute.Visibility.WHEN_NAMED));
        }
        return new Relation(plan, columns);
    }

    /** Joins the spans that overlap or touch, among the rows with the same keys. */
    private Typed session(Typed span, List<Typed> keys) {
        Typed start = column(Structs.member(span, 0));
        Typed end = column(Structs.member(span, 1));
        List<Typed.SortKey> order = List.of(new Typed.SortKey(start, false, true));
        Typed reach = latest(end, keys, order, "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING");
        Typed first = latest(
                Typed.sql(start.type(), "CASE WHEN {0} <= {1} THEN NULL ELSE {0} END", start, reach), keys, order, "");
        Typed last = latest(end, Stream.concat(keys.stream(), Stream.of(first)).toList(), List.of(), "");
        return column(Structs.of(span.type(), List.of(first, last)));
    }

    private Typed latest(Typed time, List<Typed> partition, List<Typed.SortKey> order, String frame) {
        Typed.Window window = new Typed.Window(partition, order, Typed.sql(VOID, frame));
        return column(new Typed.Aggregate(
                time.type(), "max", List.of(time), new Typed.Options(false, false, List.of(), null, window)));
    }

    private Typed column(Typed value) {
        Typed.Column column = analyser.newColumn(value.type());
        plan = new Plan.Extend(plan, List.of(new Plan.Assignment(column, value)));
        return column;
    }

    private Argument perRow(Expression expression) {
        Argument value = analyser.expressions.analyse(expression, scope);
        ExpressionAnalyser.requirePerRow(value.value(), expression.at(), "in a window of time");
        return value;
    }
}
