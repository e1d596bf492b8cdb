package dev.serac.dialect.internal.print;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.DuckDbTypes;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values as DuckDB's SQL, each with its exact type. */
final class LiteralPrinter {
    private LiteralPrinter() {}

    static String print(DataType type, @Nullable Object value) {
        if (value instanceof String text && type == STRING) {
            return Sql.string(text);
        } else if (value instanceof Boolean || (value instanceof Long whole && type == INT && whole >= 0)) {
            return value.toString();
        } else if (value instanceof Bytes) {
            return (type == BINARY ? "(" : "st_geomfromwkb(") + "unhex('" + value + "'))";
        } else if (value instanceof Long count && type.isTimestamp()) {
            return (type == TIMESTAMP ? "make_timestamptz(" : "make_timestamp(") + print(BIGINT, count) + ")";
        } else if (value instanceof Long count && (type == DATE || type == TIME)) {
            return type == DATE
                    ? "(DATE '1970-01-01' + " + print(INT, count) + ")"
                    : "TIME '" + TimeText.time(count) + "'";
        }
        return "CAST(" + uncast(type, value) + " AS " + DuckDbTypes.of(type) + ")";
    }

    private static String uncast(DataType type, @Nullable Object value) {
        if (value instanceof List<?> items) {
            return nested(type, items);
        } else if (value instanceof String text) {
            return Sql.string(text);
        } else if (value instanceof VariantValue variant) {
            if (variant.isNull()) {
                throw new UnsupportedFeatureException(VariantValue.NULL_IS_UNSUPPORTED);
            }
            return "variant_bytes_to_variant(unhex('" + variant.hex().replace(" ", "") + "'))";
        } else if (value instanceof Double number) {
            return "'" + (type == FLOAT ? Float.toString(number.floatValue()) : number.toString()) + "'";
        }
        return value instanceof BigDecimal decimal
                ? "'" + decimal.toPlainString() + "'"
                : value == null ? "NULL" : value.toString();
    }

    private static String nested(DataType type, List<?> items) {
        if (type instanceof DataType.MapOf map) {
            return "map_from_entries(" + print(map.entries(), items) + ")";
        } else if (type instanceof DataType.ArrayOf array) {
            return items.stream().map(item -> print(array.element(), item)).collect(joining(", ", "[", "]"));
        }
        return IntStream.range(0, items.size())
                .mapToObj(i -> print(type == INTERVAL ? BIGINT : type.parts().get(i), items.get(i)))
                .collect(joining(", ", items.isEmpty() ? "struct_pack(" : "row(", ")"));
    }
}
