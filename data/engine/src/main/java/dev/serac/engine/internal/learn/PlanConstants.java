package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Type;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the constants of DuckDB's plan. */
final class PlanConstants {
    private PlanConstants() {}

    /**
     * Exact numbers are {@code BigDecimal}s, dates and times {@code Long}s of their unit, and the rest internal values.
     * Null for NULL, for what is no constant, and for types that are not translated.
     */
    static @Nullable Object valueOf(JsonObject node) {
        if (!node.string("type").equals("VALUE_CONSTANT")
                || node.object("value").bool("is_null")) {
            return null;
        }
        JsonObject constant = node.object("value");
        Object raw = constant.raw("value");
        return switch (PlanColumns.typeOf(node)) {
            case "BOOLEAN" -> raw;
            case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT" -> new BigDecimal(integer(constant));
            case "DECIMAL" ->
                new BigDecimal(
                        integer(constant),
                        requireNonNullElse(
                                constant.object("type").object("type_info").optionalInt("scale"), 0));
            case "FLOAT" -> raw instanceof Number number ? Float.valueOf((float) number.doubleValue()) : null;
            case "DOUBLE" -> raw instanceof Number number ? Double.valueOf(number.doubleValue()) : null;
            case "DATE", "TIME", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP_NS", "TIMESTAMPTZ_NS" ->
                raw instanceof Long ? raw : null;
            // An empty text is left out of the plan.
            case "VARCHAR" -> raw == null ? "" : raw instanceof String ? raw : null;
            case "BLOB" -> raw instanceof String text ? unescape(text) : null;
            // Stored with its top bit flipped, so that signed order is the unsigned one.
            case "UUID" ->
                new UUID(
                        integer(constant).shiftRight(64).longValue() ^ Long.MIN_VALUE,
                        integer(constant).longValue());
            default -> null;
        };
    }

    /** Null unless it is a finite number, a date or a time. */
    static @Nullable BigDecimal numberOf(JsonObject node) {
        Object value = valueOf(node);
        if (value instanceof Double number) {
            return Double.isFinite(number) ? new BigDecimal(number) : null;
        }
        return value instanceof Long ticks
                ? BigDecimal.valueOf(ticks)
                : value instanceof BigDecimal exact ? exact : null;
    }

    /** The internal value of a constant that has a column's type. */
    static @Nullable Object valueFor(Type column, JsonObject node) {
        Object value = valueOf(node);
        return value instanceof Long ticks
                ? number(column, BigDecimal.valueOf(ticks))
                : value instanceof BigDecimal exact ? number(column, exact) : value;
    }

    static Object number(Type column, BigDecimal value) {
        return switch (column.kind()) {
            case DECIMAL -> value;
            case INT, DATE -> value.intValueExact();
            default -> value.longValueExact();
        };
    }

    private static BigInteger integer(JsonObject constant) {
        if (!(constant.raw("value") instanceof Map<?, ?> halves)) {
            return new BigInteger(String.valueOf(constant.raw("value")));
        }
        return new BigInteger(String.valueOf(halves.get("upper")))
                .shiftLeft(64)
                .add(new BigInteger(String.valueOf(halves.get("lower"))));
    }

    private static Bytes unescape(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int at = 0; at < text.length(); at += text.charAt(at) == '\\' ? 4 : 1) {
            bytes.write(text.charAt(at) == '\\' ? HexFormat.fromHexDigits(text, at + 2, at + 4) : text.charAt(at));
        }
        return Bytes.wrap(bytes.toByteArray());
    }
}
