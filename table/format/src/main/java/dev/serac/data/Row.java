package dev.serac.data;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Names;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row, or the value of a struct. It is immutable, as long as the caller leaves its {@code byte[]} values alone.
 *
 * <p>Values are {@code Boolean}, {@code Integer}, {@code Long}, {@code Float}, {@code Double}, {@code BigDecimal},
 * {@code String}, {@code UUID}, {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime} (timestamps without a zone),
 * {@code OffsetDateTime} in UTC (with one), {@code byte[]} (binary, fixed, and shapes as WKB), {@code Row}, {@code List}
 * and {@code Map}. A variant is its JSON text.
 */
public final class Row {
    private final List<String> names;
    private final @Nullable Object[] values;

    private Row(List<String> names, @Nullable Object[] values) {
        this.names = names;
        this.values = values;
    }

    /** A row to write, with a value for each column in the table's order. */
    public static Row of(@Nullable Object... values) {
        return new Row(List.of(), values.clone());
    }

    /** A row whose values have names. When it is written, columns that it leaves out take their defaults. */
    public static Row named(List<String> names, List<? extends @Nullable Object> values) {
        if (names.size() != values.size()) {
            throw new InvalidInputException("A row has " + names.size() + " names for " + values.size() + " values.");
        }
        return new Row(List.copyOf(names), values.toArray());
    }

    /** The names of the values; empty for a row made by {@link #of}. */
    public List<String> names() {
        return names;
    }

    public List<@Nullable Object> values() {
        return Collections.unmodifiableList(Arrays.asList(values));
    }

    public int size() {
        return values.length;
    }

    /** The value at this position, counted from 0. */
    public @Nullable Object get(int position) {
        return values[position];
    }

    public @Nullable Object get(String name) {
        String found = Names.match(name, names)
                .orElseThrow(() -> Names.unknown(ErrorCode.UNRESOLVED_COLUMN, "column", name, names));
        return values[names.indexOf(found)];
    }

    public <T> @Nullable T get(String name, Class<T> type) {
        return type.cast(get(name));
    }

    /** Rows are equal when their values are; names play no part. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && comparable().equals(row.comparable());
    }

    @Override
    public int hashCode() {
        return comparable().hashCode();
    }

    @Override
    public String toString() {
        return comparable().toString();
    }

    private List<@Nullable Object> comparable() {
        return Arrays.stream(values).map(Row::comparable).toList();
    }

    /** Arrays compare by identity, so they are wrapped at any depth. */
    private static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Bytes.wrap(bytes);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Row::comparable).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(comparable(key), comparable(entry)));
            return entries;
        }
        return value;
    }
}
