package dev.serac.server.internal.rest.plan;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A filter of the expression spec. Its logic has two values where SQL's has three, so {@code x != 1} holds for a null. Negation is
 * passed down, since "may match" cannot be negated.
 */
sealed interface RestFilter {
    /** A filter in Serac's own terms that passes at least the same rows. */
    Expr forPruning(boolean negated);

    /** Exact for tests of partition values: engines do not test the rows again for those. */
    boolean mayMatch(PartitionLayout layout, Partition partition, boolean negated);

    /** @param value null for what Serac cannot evaluate */
    record Constant(@Nullable Boolean value) implements RestFilter {
        @Override
        public Expr forPruning(boolean negated) {
            return value == null ? Expr.OPAQUE : value != negated ? Expr.TRUE : Expr.FALSE;
        }

        @Override
        public boolean mayMatch(PartitionLayout layout, Partition partition, boolean negated) {
            return value == null || value != negated;
        }
    }

    /** The opposite of a filter. */
    record Not(RestFilter child) implements RestFilter {
        @Override
        public Expr forPruning(boolean negated) {
            return child.forPruning(!negated);
        }

        @Override
        public boolean mayMatch(PartitionLayout layout, Partition partition, boolean negated) {
            return child.mayMatch(layout, partition, !negated);
        }
    }

    /** AND when {@code all}, and else OR. */
    record Junction(boolean all, RestFilter left, RestFilter right) implements RestFilter {
        @Override
        public Expr forPruning(boolean negated) {
            List<Expr> parts = List.of(left.forPruning(negated), right.forPruning(negated));
            return all != negated ? Expr.and(parts) : Expr.or(parts);
        }

        @Override
        public boolean mayMatch(PartitionLayout layout, Partition partition, boolean negated) {
            return all != negated
                    ? left.mayMatch(layout, partition, negated) && right.mayMatch(layout, partition, negated)
                    : left.mayMatch(layout, partition, negated) || right.mayMatch(layout, partition, negated);
        }
    }

    /**
     * A test of a column or of its transform. Only IS_NULL holds for a null.
     *
     * @param condition on the column's id, with the transform's result type
     */
    record Test(Transform transform, Condition condition) implements RestFilter {
        @Override
        public Expr forPruning(boolean negated) {
            // Engines disagree on the order of the two zeros, and of UUIDs.
            boolean disputed = condition.values().stream()
                    .anyMatch(value ->
                            (Values.isFloating(condition.field().type()) && ((Number) value).doubleValue() == 0)
                                    || (value instanceof UUID && condition.op() != Condition.Op.IN));
            if (disputed || !transform.equals(Transform.IDENTITY)) {
                return Expr.OPAQUE;
            }
            if (!negated || condition.op() == Condition.Op.IS_NULL) {
                return negated ? condition.negate() : condition;
            }
            Field field = condition.field();
            Expr nan = Values.isFloating(field.type()) && isOrdering()
                    ? Condition.of(field, Condition.Op.IN, nanOf(field.type()))
                    : Expr.FALSE;
            return Expr.or(List.of(condition.negate(), Condition.of(field, Condition.Op.IS_NULL), nan));
        }

        @Override
        public boolean mayMatch(PartitionLayout layout, Partition partition, boolean negated) {
            for (int i = 0; i < layout.fields().size(); i++) {
                PartitionField field = layout.spec().fields().get(i);
                if (field.sourceId() == condition.field().id()
                        && field.transform().equals(transform)) {
                    Type type = layout.fields().get(i).type();
                    Object value = partition.get(i);
                    // The spec and Apache Iceberg's library differ on whether NaN is greater than a number.
                    if (type.kind() == Type.Kind.UNKNOWN || (Values.isNaN(value) && isOrdering())) {
                        return true;
                    }
                    return promotedTo(type).test(value == null ? null : Values.promote(type, value)) != negated;
                }
            }
            return true;
        }

        static Object nanOf(Type type) {
            return type.kind() == Type.Kind.FLOAT ? (Object) Float.NaN : (Object) Double.NaN;
        }

        /** An old snapshot may be filtered by a type that the column has since been promoted from. */
        private Condition promotedTo(Type type) {
            return type.equals(condition.field().type())
                    ? condition
                    : new Condition(
                            condition.field().withType(type),
                            condition.op(),
                            condition.values().stream()
                                    .map(value -> Values.promote(type, value))
                                    .toList());
        }

        private boolean isOrdering() {
            return EnumSet.of(Condition.Op.LT, Condition.Op.LE, Condition.Op.GT, Condition.Op.GE)
                    .contains(condition.op());
        }
    }
}
