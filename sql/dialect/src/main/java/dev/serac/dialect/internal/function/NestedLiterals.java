package dev.serac.dialect.internal.function;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out arrays and structs of literals in Java, for long lists of VALUES, whose SQL DuckDB would take seconds to read. */
public final class NestedLiterals {
    private NestedLiterals() {}

    /** One literal for a call of array or struct on literals. Any other value stays as it is. */
    public static Typed folded(Typed value) {
        DataType type = value.type();
        if (!(value instanceof Typed.Template template)
                || !(type instanceof DataType.ArrayOf
                        ? template.sql().equals(ArrayFunctions.CONSTRUCTOR)
                        : type instanceof DataType.Struct && value.equals(Structs.of(type, value.children())))) {
            return value;
        }
        return joined(
                        type,
                        value.children().stream().map(NestedLiterals::folded).toList())
                .orElse(value);
    }

    /** As {@link Casts#cast}, but such a literal stays one if its parts do. */
    public static Typed cast(Typed value, DataType to, SessionClock clock) {
        DataType from = value.type();
        Optional<Typed> literal = Optional.empty();
        if (value instanceof Typed.Literal given && given.value() instanceof List<?> items && from.isShapedLike(to)) {
            literal = joined(
                    to,
                    IntStream.range(0, items.size())
                            .mapToObj(i -> cast(
                                    new Typed.Literal(CarriedValues.partOf(from, i), items.get(i)),
                                    CarriedValues.partOf(to, i),
                                    clock))
                            .toList());
        }
        return literal.orElseGet(() -> Casts.cast(value, to, clock));
    }

    private static Optional<Typed> joined(DataType type, List<Typed> parts) {
        List<@Nullable Object> values = new ArrayList<>(parts.size());
        for (Typed part : parts) {
            if (!(part instanceof Typed.Literal literal)
                    || !part.type().equals(CarriedValues.partOf(type, values.size()))) {
                return Optional.empty();
            }
            values.add(literal.value());
        }
        return Optional.of(new Typed.Literal(type, values));
    }
}
