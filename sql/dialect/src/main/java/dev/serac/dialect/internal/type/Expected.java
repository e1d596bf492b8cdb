package dev.serac.dialect.internal.type;

import org.jspecify.annotations.Nullable;

/** What a function takes for one argument: a {@link DataType}, a {@link TypeGroup}, or a choice of those. */
public interface Expected {
    /** Whether a value of this type needs no cast. */
    boolean accepts(DataType given);

    /** The type that a value which is not accepted is cast to without being asked; null if there is none. */
    @Nullable
    DataType castTarget(DataType given);

    /** A value that neither accepts is cast for the first that it can be. */
    default Expected or(Expected other) {
        return new Either(this, other);
    }

    record Either(Expected first, Expected second) implements Expected {
        @Override
        public boolean accepts(DataType given) {
            return first.accepts(given) || second.accepts(given);
        }

        @Override
        public @Nullable DataType castTarget(DataType given) {
            DataType target = first.castTarget(given);
            return target == null ? second.castTarget(given) : target;
        }

        @Override
        public String toString() {
            return first + " or " + second;
        }
    }
}
