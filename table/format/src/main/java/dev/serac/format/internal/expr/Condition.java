package dev.serac.format.internal.expr;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test of one field against internal values of its type.
 *
 * @param field the field, under its dotted name
 * @param values none for the null tests, any number for the list tests, and else one
 */
public record Condition(Field field, Op op, List<Object> values) implements Expr {
    /** The tests. Equality is a list of one. {@code INTERSECTS} takes a {@link BoundingBox}, and {@code TRANSFORMED} a {@link TransformCondition}. */
    public enum Op {
        IS_NULL,
        NOT_NULL,
        LT,
        LE,
        GT,
        GE,
        IN,
        NOT_IN,
        STARTS_WITH,
        NOT_STARTS_WITH,
        INTERSECTS,
        TRANSFORMED
    }

    public Condition {
        values = List.copyOf(values);
    }

    public static Condition of(Field field, Op op, Object... values) {
        return new Condition(field, op, List.of(values));
    }

    public Object value() {
        return values.get(0);
    }

    @Override
    public Expr negate() {
        return switch (op) {
            case IS_NULL -> with(Op.NOT_NULL);
            case NOT_NULL -> with(Op.IS_NULL);
            case LT -> with(Op.GE);
            case LE -> with(Op.GT);
            case GT -> with(Op.LE);
            case GE -> with(Op.LT);
            case IN -> with(Op.NOT_IN);
            case NOT_IN -> with(Op.IN);
            case STARTS_WITH -> with(Op.NOT_STARTS_WITH);
            case NOT_STARTS_WITH -> with(Op.STARTS_WITH);
            case INTERSECTS -> Expr.OPAQUE;
            case TRANSFORMED -> of(field, op, ((TransformCondition) value()).negate());
        };
    }

    @Override
    public boolean mightMatch(Predicate<Condition> possible) {
        return possible.test(this);
    }

    /** True for every row when it is false for none and, for a comparison, null for none. */
    @Override
    public boolean mustMatch(Predicate<Condition> possible) {
        return !negate().mightMatch(possible) && (op == Op.IS_NULL || !possible.test(of(field, Op.IS_NULL)));
    }

    @Override
    public Expr mapConditions(Function<Condition, Expr> mapping) {
        return mapping.apply(this);
    }

    @Override
    public Stream<Condition> conditions() {
        return Stream.of(this);
    }

    /** Whether this one value passes. */
    public boolean test(@Nullable Object value) {
        return ValueRange.of(value).mightMatch(this);
    }

    @Override
    public String toString() {
        String shown =
                values.stream().limit(8).map(this::show).collect(joining(", ", "", values.size() > 8 ? ", ..." : ""));
        return (op == Op.TRANSFORMED ? "" : field.name())
                + switch (op) {
                    case IS_NULL -> " IS NULL";
                    case NOT_NULL -> " IS NOT NULL";
                    case LT -> " < " + shown;
                    case LE -> " <= " + shown;
                    case GT -> " > " + shown;
                    case GE -> " >= " + shown;
                    case IN -> values.size() == 1 ? " = " + shown : " IN (" + shown + ")";
                    case NOT_IN -> values.size() == 1 ? " <> " + shown : " NOT IN (" + shown + ")";
                    case STARTS_WITH -> " starts with " + shown;
                    case NOT_STARTS_WITH -> " does not start with " + shown;
                    case INTERSECTS -> " intersects " + shown;
                    case TRANSFORMED -> shown;
                };
    }

    private String show(Object value) {
        return value instanceof BoundingBox || value instanceof TransformCondition
                ? value.toString()
                : value instanceof String ? "'" + value + "'" : Values.text(field.type(), value);
    }

    private Condition with(Op other) {
        return new Condition(field, other, values);
    }

    // Written out, since making a record's own delays a first answer.
    @Override
    public int hashCode() {
        return Objects.hash(field, op, values);
    }
}
