package dev.serac.format.internal.expr;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Condition.Op#TRANSFORMED} condition asks of a transform of its field.
 *
 * @param onResult a comparison, whose field has the transform's result type
 */
public record TransformCondition(Transform transform, Condition onResult) {
    /** Compares a transform of the field with a value. */
    public static Condition of(Transform transform, Field field, Condition.Op op, Object value) {
        Field result = field.withName(transform + "(" + field.name() + ")")
                .withType(Transforms.resultType(transform, field.type()));
        return Condition.of(
                field, Condition.Op.TRANSFORMED, new TransformCondition(transform, Condition.of(result, op, value)));
    }

    TransformCondition negate() {
        return new TransformCondition(transform, (Condition) onResult.negate());
    }

    /** Whether a value of the field within these bounds may pass. */
    boolean allows(Type source, @Nullable Object lower, @Nullable Object upper) {
        if (lower == null || upper == null) {
            return true;
        }
        Transforms.Kind kind = Transforms.kindOf(transform);
        Object least = requireNonNull(Transforms.apply(transform, source, lower));
        Object most = requireNonNull(Transforms.apply(transform, source, upper));
        boolean ordered = Values.compare(lower, upper) == 0
                || (kind != Transforms.Kind.BUCKET
                        && !PartitionProjection.wrapped(kind, source, lower, least)
                        && !PartitionProjection.wrapped(kind, source, upper, most));
        return !ordered || new ValueRange(false, false, true, least, most).mightMatch(onResult);
    }

    @Override
    public String toString() {
        return onResult.toString();
    }
}
