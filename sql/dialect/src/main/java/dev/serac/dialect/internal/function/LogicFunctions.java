package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.print.Connectives;
import dev.serac.dialect.internal.print.PlanPrinter;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Predicates, connectives and choices. They come out as plain SQL, from which the engine learns its filters. */
final class LogicFunctions {
    static final String NAMES =
            "= == <=> equal_null != <> < <= > >= between in and or not ! isnull isnotnull case if coalesce nvl ifnull nvl2"
                    + " nullif nullifzero zeroifnull greatest least";

    private LogicFunctions() {}

    static Typed resolve(Call call) {
        String name = call.name();
        return switch (name) {
            case "=", "<", "<=", ">", ">=", "<=>" -> compared(call, name);
            case "==" -> compared(call, "=");
            case "!=", "<>" ->
                call.count(2, 2)
                        .shown("(NOT ({0} = {1}))")
                        .other(
                                "not",
                                Comparisons.of(call, "=", call.argument(0), call.argument(1))
                                        .value());
            case "equal_null" ->
                Comparisons.of(call.count(2, 2), "<=>", call.argument(0), call.argument(1))
                        .value();
            case "between" -> between(call.count(3, 3));
            case "in" -> in(call.atLeast(2));
            case "and", "or" -> connective(call.atLeast(1).expectFrom(0, BOOLEAN), name.toUpperCase(Locale.ROOT));
            case "not", "!" -> call.takes(BOOLEAN).shown("(NOT {0})").sql(BOOLEAN, "NOT {0}");
            case "isnull" ->
                VariantFunctions.testedForNull(call.takes(ANY))
                        .shown("({0} IS NULL)")
                        .sql(BOOLEAN, "{0} IS NULL");
            case "isnotnull" ->
                VariantFunctions.testedForNull(call.takes(ANY))
                        .shown("({0} IS NOT NULL)")
                        .sql(BOOLEAN, "{0} IS NOT NULL");
            case "case" -> caseWhen(call);
            case "if" ->
                condition(call.count(3, 3), 0)
                        .shown("(IF({0}, {1}, {2}))")
                        .sql(call.unify(1, 2), "CASE WHEN {0} THEN {1} ELSE {2} END");
            case "coalesce" -> firstPresent(call.atLeast(1));
            case "nvl", "ifnull" -> firstPresent(call.count(2, 2));
            case "nvl2" -> call.sql(call.count(3, 3).unify(1, 2), "CASE WHEN {0} IS NOT NULL THEN {1} ELSE {2} END");
            case "nullif" -> nullIf(call.count(2, 2), call.argument(1));
            case "nullifzero" -> nullIf(call.count(1, 1), Argument.of(Typed.Literal.of(0), call.clock()));
            case "zeroifnull" -> call.count(1, 1).other("coalesce", call.get(0), Typed.Literal.of(0));
            case "greatest", "least" -> extreme(call.atLeast(2));
            default -> throw call.notOfFamily();
        };
    }

    private static Typed compared(Call call, String operator) {
        Argument result = Comparisons.of(call.count(2, 2), operator, call.argument(0), call.argument(1));
        call.shownExactly(result.text());
        return result.value();
    }

    private static Typed between(Call call) {
        return twice(
                List.of(call.argument(0), call.argument(1), call.argument(2)),
                given -> call.other(
                        "and",
                        Comparisons.of(call, ">=", given.get(0), given.get(1)).value(),
                        Comparisons.of(call, "<=", given.get(0), given.get(2)).value()));
    }

    /** For a body that uses the first argument twice. The others are bound with it, since DuckDB takes no subquery in a lambda. */
    private static Typed twice(List<Argument> arguments, Function<List<Argument>, Typed> body) {
        if (!arguments.get(0).value().contains(LogicFunctions::isRandom)) {
            return body.apply(arguments);
        }
        List<Argument> bound = arguments.stream()
                .filter(argument -> !(argument.value() instanceof Typed.Literal))
                .toList();
        return Lambdas.let(bound.stream().map(Argument::value).toList(), variables -> {
            Iterator<Typed> next = variables.iterator();
            return body.apply(arguments.stream()
                    .map(argument -> argument.value() instanceof Typed.Literal ? argument : argument.with(next.next()))
                    .toList());
        });
    }

    private static boolean isRandom(Typed part) {
        return part instanceof Typed.Subquery subquery
                ? !PlanPrinter.isRepeatable(subquery.plan())
                : part.isRandomItself();
    }

    private static Typed in(Call call) {
        call.shownExactly("(" + call.argument(0).text() + " IN (" + call.texts(1, ", ") + "))");
        List<Typed> values = Comparisons.comparable(call, call.values());
        // In a filter, DuckDB makes a comparison for each choice, and works the value out anew in each.
        return values.get(0).isRepeatable() ? among(values) : Lambdas.let(values, LogicFunctions::among);
    }

    private static Typed among(List<Typed> values) {
        List<Typed> choices = values.subList(1, values.size());
        // DuckDB compares rows member by member, where a NULL is unknown. In a list, members that are NULL are equal,
        // as in Spark.
        UnaryOperator<Typed> whole = value -> value.type() instanceof DataType.Struct
                ? Typed.sql(new DataType.ArrayOf(value.type()), "CASE WHEN {0} IS NOT NULL THEN [{0}] END", value)
                : value;
        return Typed.sql(
                BOOLEAN,
                "{0} IN {1}",
                whole.apply(values.get(0)),
                Typed.sql(VOID, "{*}", choices.stream().map(whole).toList()));
    }

    private static Typed connective(Call call, String word) {
        StringBuilder text =
                new StringBuilder("(".repeat(call.size() - 1) + call.argument(0).text());
        IntStream.range(1, call.size())
                .forEach(i -> text.append(" ")
                        .append(word)
                        .append(" ")
                        .append(call.argument(i).text())
                        .append(")"));
        return call.shownExactly(text.toString())
                .sql(
                        BOOLEAN,
                        IntStream.range(0, call.size())
                                .mapToObj(i -> "{" + i + "}")
                                .collect(joining(" " + word + " ")));
    }

    private static Typed caseWhen(Call call) {
        StringBuilder template = new StringBuilder("CASE");
        for (int i = 0; i + 1 < call.size(); i += 2) {
            condition(call, i);
            template.append(" WHEN {")
                    .append(i)
                    .append("} THEN {")
                    .append(i + 1)
                    .append("}");
        }
        template.append(call.size() % 2 == 1 ? " ELSE {" + (call.size() - 1) + "} END" : " END");
        DataType type = call.unify(IntStream.range(0, call.size())
                .filter(i -> i % 2 == 1 || i == call.size() - 1)
                .toArray());
        return call.shown(template.toString()).sql(type, template.toString());
    }

    /** DuckDB evaluates a part of a coalesce for every row if the query has that part twice. Within a CASE it does not. */
    private static Typed firstPresent(Call call) {
        DataType type = call.unify();
        Typed rest = Typed.sql(type, "coalesce({*})", call.values().subList(1, call.size()));
        if (rest.children().stream().noneMatch(operand -> operand.contains(Connectives::mayFail))
                || rest.contains(part -> part instanceof Typed.Subquery || part instanceof Typed.Aggregate)) {
            return call.sql(type, "coalesce({*})");
        }
        return Lambdas.let(
                call.get(0), first -> Typed.sql(type, "CASE WHEN {0} IS NULL THEN {1} ELSE {0} END", first, rest));
    }

    private static Call condition(Call call, int index) {
        if (call.type(index) != BOOLEAN && call.type(index) != VOID) {
            throw call.mismatch(
                    "a condition must be boolean, and " + call.argument(index).text() + " is " + call.type(index));
        }
        return call.expect(index, BOOLEAN);
    }

    private static Typed nullIf(Call call, Argument unwanted) {
        return twice(
                List.of(call.argument(0), unwanted),
                given -> Typed.sql(
                        given.get(0).type(),
                        "CASE WHEN {0} THEN NULL ELSE {1} END",
                        Comparisons.of(call, "=", given.get(0), given.get(1)).value(),
                        given.get(0).value()));
    }

    /** Text does not turn into another type here. */
    private static Typed extreme(Call call) {
        boolean text = call.values().stream().anyMatch(value -> value.type() == STRING);
        DataType type = call.unify();
        if (text && type != STRING) {
            throw call.mismatch("text does not go together with " + type);
        }
        String choice = call.requireOrderable(type).name() + "({*})";
        if (type == FLOAT) {
            // Among floats, DuckDB drops the sign of a zero.
            return Typed.sql(
                    type,
                    "CAST(" + choice + " AS {type})",
                    call.values().stream()
                            .map(value -> call.cast(value, DOUBLE))
                            .toList());
        } else if (!type.isNested()) {
            return call.sql(type, choice);
        }
        return call.other(
                call.name().equals("greatest") ? "array_max" : "array_min",
                call.other("array", call.values().toArray(Typed[]::new)));
    }
}
