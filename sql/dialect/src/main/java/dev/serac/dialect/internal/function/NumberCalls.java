package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ways to pair one of DuckDB's templates with the Java that says what it means. Literals always go to Java, and so give a literal. */
final class NumberCalls {
    private NumberCalls() {}

    /** @param template equal to the body for all values; null if there is none */
    static Typed either(Object key, DataType type, List<Typed> values, @Nullable String template, JavaCalls.Body body) {
        if (template == null || values.stream().allMatch(Typed.Literal.class::isInstance)) {
            return JavaCalls.of(key, type, values, body);
        }
        // DuckDB would evaluate a constant that fails in a condition, even if no row gets to it.
        return template.contains("CASE")
                        && values.stream().anyMatch(value -> !(value instanceof Typed.Literal) && value.isConstant())
                ? bound(values, variables -> Typed.sql(type, template, variables))
                : Typed.sql(type, template, values);
    }

    static Typed either(Call call, DataType type, @Nullable String template, JavaCalls.Body body) {
        return either(call.name(), type, call.values(), template, body);
    }

    /** @param template gives NULL for the values that it leaves to the body, and must not fail on those */
    static Typed mostly(Object key, DataType type, List<Typed> values, @Nullable String template, JavaCalls.Body body) {
        if (template == null || values.stream().allMatch(Typed.Literal.class::isInstance)) {
            return JavaCalls.of(key, type, values, body);
        }
        return bound(
                values,
                variables -> Typed.sql(
                        type,
                        "CASE WHEN {0} THEN coalesce({1}, {2}) END",
                        Typed.sql(
                                BOOLEAN,
                                IntStream.range(0, values.size())
                                        .mapToObj(i -> "{" + i + "} IS NOT NULL")
                                        .collect(joining(" AND ")),
                                variables),
                        Typed.sql(type, template, variables),
                        JavaCalls.of(key, type, variables, body)));
    }

    /** The result, which the value does not decide. An aggregate or generator in it stays in sight, since it decides which rows there are. */
    static Typed regardless(Typed.Literal result, Typed value) {
        return value.contains(part -> part instanceof Typed.Aggregate || part instanceof Typed.Generator)
                ? Typed.sql(result.type(), "CASE WHEN false AND {1} IS NULL THEN NULL ELSE {0} END", result, value)
                : result;
    }

    /** Evaluates each value once, however often the body uses it. */
    static Typed bound(List<Typed> values, Function<List<Typed>, Typed> body) {
        List<Typed> computed = values.stream()
                .filter(value -> !(value instanceof Typed.Literal
                        || value instanceof Typed.Column
                        || value instanceof Typed.Variable))
                .toList();
        if (computed.isEmpty()) {
            return body.apply(values);
        }
        Typed.Lambda lambda = Lambdas.of(computed.stream().map(Typed::type).toList(), variables -> {
            var next = variables.iterator();
            return body.apply(values.stream()
                    .map(value -> computed.contains(value) ? next.next() : value)
                    .toList());
        });
        return Typed.sql(
                lambda.type(),
                "invoke({*})",
                Stream.concat(Stream.of(lambda), computed.stream()).toList());
    }

    /** Turns the body's {@link ArithmeticException} into Spark's error. */
    static JavaCalls.Body checked(String operation, DataType type, JavaCalls.Body body) {
        return values -> {
            try {
                Object result = body.apply(values);
                return result instanceof Long whole
                        ? (Object) ValueCasts.fitted(whole, type)
                        : result instanceof BigDecimal number && type instanceof DataType.Decimal decimal
                                ? ValueCasts.fitted(number, decimal)
                                : result;
            } catch (ArithmeticException e) {
                throw new InvalidInputException(
                        type instanceof DataType.Decimal
                                ? ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE
                                : ErrorCode.ARITHMETIC_OVERFLOW,
                        "The result of " + operation + " does not fit in " + type.sql()
                                + ". Cast its arguments to a wider type.");
            }
        };
    }

    /** A condition on the double {@code {0}}: it lies so far from a half of the last place kept that every way to round it agrees. */
    static String roundsPlainly(int scale) {
        String shifted = "abs({0} * 1e" + scale + ")";
        return shifted + " < 1e13 AND abs(" + shifted + " - floor(" + shifted + ") - 5e-1) > 1e-2";
    }
}
