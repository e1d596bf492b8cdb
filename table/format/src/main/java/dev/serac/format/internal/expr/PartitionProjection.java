package dev.serac.format.internal.expr;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** Turns a condition on a column into one that the partition of every matching row passes. */
public final class PartitionProjection {
    private PartitionProjection() {}

    /** @param target the partition value as a field, with the transform's result type */
    public static Expr project(Condition condition, Transform transform, Field target) {
        Transforms.Kind kind = Transforms.kindOf(transform);
        Type source = condition.field().type();
        if (kind == Transforms.Kind.VOID || !Transforms.accepts(transform, source)) {
            return Expr.TRUE;
        }
        if (kind == Transforms.Kind.IDENTITY || (kind == Transforms.Kind.DAY && source.kind() == Type.Kind.DATE)) {
            return new Condition(target, condition.op(), condition.values());
        }
        return switch (condition.op()) {
            case IS_NULL, NOT_NULL -> Condition.of(target, condition.op());
            case IN ->
                new Condition(
                        target,
                        Condition.Op.IN,
                        condition.values().stream()
                                .map(value -> apply(transform, source, value))
                                .flatMap(value -> Stream.of(value, latest(kind, value)))
                                .distinct()
                                .toList());
            case LT, LE, GT, GE ->
                kind == Transforms.Kind.BUCKET
                        ? Condition.of(target, Condition.Op.NOT_NULL)
                        : Expr.or(range(condition, transform, target), overflowedHours(condition, transform, target));
            case STARTS_WITH, NOT_STARTS_WITH ->
                kind == Transforms.Kind.TRUNCATE ? prefix(condition, transform, target) : Expr.TRUE;
            case TRANSFORMED ->
                condition.value() instanceof TransformCondition test
                                && test.transform().equals(transform)
                        ? onSameTransform(test.onResult(), kind, target)
                        : Condition.of(target, Condition.Op.NOT_NULL);
            case NOT_IN, INTERSECTS -> Condition.of(target, Condition.Op.NOT_NULL);
        };
    }

    /** A partition up to 1970 may also hold rows of the one before it: see {@link #latest}. */
    private static Expr onSameTransform(Condition onResult, Transforms.Kind kind, Field target) {
        Condition same = new Condition(target, onResult.op(), onResult.values());
        return kind == Transforms.Kind.BUCKET || kind == Transforms.Kind.TRUNCATE
                ? same
                : Expr.or(
                        same,
                        Expr.and(
                                Condition.of(target, Condition.Op.LE, 0),
                                Condition.of(target, onResult.op(), step(onResult.value(), 1))));
    }

    /** The hours of timestamps near the ends of their range, such as an engine's infinity, overflow to the other sign. */
    private static Expr overflowedHours(Condition condition, Transform transform, Field target) {
        Type source = condition.field().type();
        if (!transform.equals(Transform.HOUR) || Values.isNanos(source)) {
            return Expr.FALSE;
        }
        return condition.op() == Condition.Op.LT || condition.op() == Condition.Op.LE
                ? Condition.of(target, Condition.Op.GE, apply(transform, source, Long.MIN_VALUE))
                : Condition.of(target, Condition.Op.LE, apply(transform, source, Long.MAX_VALUE));
    }

    private static Expr range(Condition condition, Transform transform, Field target) {
        Type source = condition.field().type();
        Condition.Op op = condition.op();
        boolean below = op == Condition.Op.LT || op == Condition.Op.LE;
        Object edge = op == Condition.Op.LT
                ? step(condition.value(), -1)
                : op == Condition.Op.GT ? step(condition.value(), 1) : condition.value();
        Transforms.Kind kind = Transforms.kindOf(transform);
        Object projected = apply(transform, source, edge);
        if (wrapped(kind, source, edge, projected)) {
            return Expr.TRUE;
        }
        if (!below) {
            return Condition.of(target, Condition.Op.GE, projected);
        }
        Expr upTo = Condition.of(target, Condition.Op.LE, latest(kind, projected));
        Object least = edge instanceof Integer ? (Object) Integer.MIN_VALUE : (Object) Long.MIN_VALUE;
        if (kind == Transforms.Kind.TRUNCATE
                && (edge instanceof Integer || edge instanceof Long)
                && wrapped(kind, source, least, apply(transform, source, least))) {
            return Expr.or(upTo, Condition.of(target, Condition.Op.IN, apply(transform, source, least)));
        }
        return upTo;
    }

    /** Truncating the least integers, or counting the hours of far years, overflows and breaks the order. */
    static boolean wrapped(Transforms.Kind kind, Type source, Object value, Object projected) {
        if (kind == Transforms.Kind.HOUR) {
            return !Values.isNanos(source)
                    && Math.floorDiv((Long) value, Values.MICROS_PER_HOUR) != (Integer) projected;
        }
        return kind == Transforms.Kind.TRUNCATE && Values.compare(projected, value) > 0;
    }

    private static Expr prefix(Condition condition, Transform transform, Field target) {
        String prefix = (String) condition.value();
        String kept = Values.prefix(prefix, transform.parameter());
        if (kept.equals(prefix)) {
            return Condition.of(target, condition.op(), prefix);
        }
        return condition.op() == Condition.Op.STARTS_WITH ? Condition.of(target, Condition.Op.IN, kept) : Expr.TRUE;
    }

    /** Early writers rounded times before 1970 toward zero, which put them one partition late. */
    private static Object latest(Transforms.Kind kind, Object projected) {
        boolean temporal = kind != Transforms.Kind.BUCKET && kind != Transforms.Kind.TRUNCATE;
        return temporal && projected instanceof Integer ordinal && ordinal < 0 ? (Object) (ordinal + 1) : projected;
    }

    /** The next value up or down, where the type has one. */
    private static Object step(Object value, int direction) {
        if (value instanceof Integer number && number != (direction < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE)) {
            return number + direction;
        }
        if (value instanceof Long number && number != (direction < 0 ? Long.MIN_VALUE : Long.MAX_VALUE)) {
            return number + direction;
        }
        return value instanceof BigDecimal number ? number.add(BigDecimal.valueOf(direction, number.scale())) : value;
    }

    private static Object apply(Transform transform, Type source, Object value) {
        return requireNonNull(Transforms.apply(transform, source, value));
    }
}
