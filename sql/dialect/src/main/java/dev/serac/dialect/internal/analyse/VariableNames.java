package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a session's variable shows in the name of a column, which in Spark holds its value. */
final class VariableNames {
    private VariableNames() {}

    static String of(String name, Typed.Literal value, SessionClock clock) {
        return "variablereference(system.session." + name.toLowerCase(Locale.ROOT) + "="
                + spelled(value.type(), value.value(), clock) + ")";
    }

    private static String spelled(DataType type, @Nullable Object value, SessionClock clock) {
        if (value == null) {
            return type == VOID ? "NULL" : "CAST(NULL AS " + type.sql() + ")";
        } else if (value instanceof List<?> items && type.isNested()) {
            return IntStream.range(0, items.size())
                    .mapToObj(i -> item(type, i, items.get(i), clock))
                    .collect(joining(
                            ", ",
                            type instanceof DataType.Struct
                                    ? "NAMED_STRUCT("
                                    : type instanceof DataType.MapOf ? "MAP(" : "ARRAY(",
                            ")"));
        }
        String text = Argument.of(new Typed.Literal(type, value), clock).text();
        if (type == STRING || type == FLOAT) {
            return type == STRING ? SqlText.string(text) : "CAST('" + text + "' AS FLOAT)";
        }
        return text
                + (type instanceof DataType.Decimal
                        ? "BD"
                        : type == TINYINT
                                ? "Y"
                                : type == SMALLINT ? "S" : type == BIGINT ? "L" : type == DOUBLE ? "D" : "");
    }

    private static String item(DataType whole, int index, @Nullable Object item, SessionClock clock) {
        if (whole instanceof DataType.MapOf map && item instanceof List<?> entry) {
            return spelled(map.key(), entry.get(0), clock) + ", " + spelled(map.value(), entry.get(1), clock);
        }
        return whole instanceof DataType.Struct struct
                ? SqlText.string(struct.names().get(index)) + ", "
                        + spelled(struct.parts().get(index), item, clock)
                : spelled(whole.parts().get(0), item, clock);
    }
}
