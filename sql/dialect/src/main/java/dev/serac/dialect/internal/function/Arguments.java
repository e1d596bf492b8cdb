package dev.serac.dialect.internal.function;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a function in Java gets for one row, in the form that {@link Typed.Literal} describes. */
public final class Arguments {
    private final @Nullable Object[] values;

    Arguments(@Nullable Object[] values) {
        this.values = values;
    }

    public int size() {
        return values.length;
    }

    public @Nullable Object get(int index) {
        return values[index];
    }

    public Object value(int index) {
        return requireNonNull(values[index]);
    }

    public String text(int index) {
        return (String) value(index);
    }

    /** An integer of any size, or a date, time, timestamp or interval. */
    public long whole(int index) {
        return (Long) value(index);
    }

    public int integer(int index) {
        return (int) whole(index);
    }

    public double floating(int index) {
        return (Double) value(index);
    }

    public BigDecimal decimal(int index) {
        return (BigDecimal) value(index);
    }

    public boolean truth(int index) {
        return (Boolean) value(index);
    }

    public byte[] bytes(int index) {
        return ((Bytes) value(index)).array();
    }

    public List<?> list(int index) {
        return (List<?>) value(index);
    }
}
