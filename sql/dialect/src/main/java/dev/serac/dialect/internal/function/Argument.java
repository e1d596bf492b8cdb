package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a call, or any analysed expression.
 *
 * @param text how it shows in the name of a column that has no alias
 * @param name of the column or field that it is, or its alias
 * @param written whether it is a literal in the statement, and not one that was worked out
 */
public record Argument(Typed value, String text, @Nullable String name, boolean written) {
    public Argument(Typed value, String text, @Nullable String name) {
        this(value, text, name, false);
    }

    public Argument(Typed value, String text) {
        this(value, text, null);
    }

    public static Argument of(Typed.Literal literal, SessionClock clock) {
        DataType type = literal.type();
        String text = literal.value() instanceof BigDecimal decimal
                ? decimal.toString()
                : literal.value() == null
                        ? "NULL"
                        : literal.value() instanceof Bytes bytes
                                ? "X'" + bytes.toString().toUpperCase(Locale.ROOT) + "'"
                                : ValueCasts.text(literal.value(), type, clock);
        boolean typed = literal.value() != null && (type.isDateOrTimestamp() || type == TIME || type == INTERVAL);
        return new Argument(literal, typed ? ((DataType.Simple) type).name() + " '" + text + "'" : text, null, true);
    }

    public DataType type() {
        return value.type();
    }

    public Argument with(Typed other) {
        return new Argument(other, text, name, written);
    }
}
