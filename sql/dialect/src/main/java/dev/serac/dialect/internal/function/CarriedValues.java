package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes values of every type between SQL and Java, as BOOLEAN, BIGINT, DOUBLE or STRING. A nested value goes as JSON in which a struct
 * is an array, and each other part is the text of its carrier.
 */
public final class CarriedValues {
    private static final DataType.Struct INTERVAL_PARTS = new DataType.Struct(List.of(
            new DataType.Member("months", INT),
            new DataType.Member("days", INT),
            new DataType.Member("micros", BIGINT)));

    private static final String TO_VARIANT = "CASE WHEN ends_with({0}, '" + VariantValue.END_OF_NULL + "') THEN "
            + Failures.template(ErrorCode.UNSUPPORTED_FEATURE, VariantValue.NULL_IS_UNSUPPORTED)
            + " ELSE variant_bytes_to_variant(unhex(replace({0}, ' ', ''))) END";

    private CarriedValues() {}

    static DataType carrierOf(DataType type) {
        boolean counted = type.isIntegral()
                || type.isDateOrTimestamp()
                || type == TIME
                || type == VOID
                || type instanceof DataType.Interval;
        return counted ? BIGINT : type.isFloating() ? DOUBLE : type == BOOLEAN ? BOOLEAN : STRING;
    }

    /** The type of the item at a position in the list that holds a nested value. */
    static DataType partOf(DataType nested, int position) {
        return nested instanceof DataType.MapOf map
                ? map.entries().element()
                : nested.parts().get(nested instanceof DataType.ArrayOf ? 0 : position);
    }

    /** The value as its carrier. */
    public static Typed packed(Typed value) {
        DataType type = value.type();
        if (type.equals(carrierOf(type))) {
            return value;
        } else if (type.isNested() || type == INTERVAL) {
            return Typed.sql(STRING, "CAST({0} AS VARCHAR)", asJson(value));
        } else if (type == VARIANT) {
            return packedVariant(value);
        }
        return Typed.sql(
                carrierOf(type),
                type == DATE
                        ? "{0} - DATE '1970-01-01'"
                        : type == TIME || type.isTimestamp()
                                ? "epoch_us({0})"
                                : type == BINARY ? "hex({0})" : "CAST({0} AS {type})",
                value);
    }

    static Typed unpacked(DataType type, Typed carried) {
        if (type.equals(carrierOf(type))) {
            return carried;
        } else if (type.isNested() || type == INTERVAL) {
            return fromJson(type, carried);
        }
        return Typed.sql(
                type,
                type == DATE
                        ? "DATE '1970-01-01' + CAST({0} AS INTEGER)"
                        : type == TIME
                                ? "TIME '00:00:00' + to_microseconds({0})"
                                : type == TIMESTAMP
                                        ? "make_timestamptz({0})"
                                        : type == TIMESTAMP_NTZ
                                                ? "make_timestamp({0})"
                                                : type == BINARY
                                                        ? "unhex({0})"
                                                        : type == VARIANT ? TO_VARIANT : "CAST({0} AS {type})",
                carried);
    }

    /** The value that a carrier of {@link #packed} holds. */
    public static @Nullable Object read(DataType type, @Nullable Object carried) {
        if (!(carried instanceof String text)) {
            return carried;
        } else if (type.isNested() || type == INTERVAL) {
            return fromTree(type, Json.parse(text, "A nested value"));
        }
        return type instanceof DataType.Decimal
                ? new BigDecimal(text)
                : type == BINARY ? Bytes.fromHex(text) : type == VARIANT ? VariantValue.fromHex(text) : text;
    }

    static @Nullable Object write(DataType type, @Nullable Object value) {
        if (value instanceof List<?>) {
            return Json.write(toTree(type, value));
        }
        return value instanceof BigDecimal decimal
                ? decimal.toPlainString()
                : value instanceof Bytes
                        ? value.toString()
                        : value instanceof VariantValue variant ? variant.hex() : value;
    }

    /** False for a variant that comes straight from Java, and so may still be JSON's null. */
    static boolean isHeldByEngine(Typed variant) {
        return !(variant instanceof Typed.Literal
                || (variant instanceof Typed.Template template && template.sql().equals(TO_VARIANT)));
    }

    private static Typed packedVariant(Typed variant) {
        if (variant instanceof Typed.Literal literal) {
            return new Typed.Literal(STRING, write(VARIANT, literal.value()));
        }
        return !isHeldByEngine(variant)
                ? variant.children().get(0)
                : Typed.sql(
                        STRING,
                        "CASE WHEN {0} IS NOT NULL THEN invoke(lambda {parts}: hex({parts}.metadata) || ' ' || hex({parts}.value), CAST(variant_to_parquet_variant({0}) AS STRUCT(metadata BLOB, value BLOB))) END",
                        variant);
    }

    /** JSON is typed as STRING here. */
    private static Typed asJson(Typed value) {
        DataType type = value.type();
        if (type == INTERVAL) {
            return asJson(Typed.sql(INTERVAL_PARTS, "{0}", value));
        } else if (type instanceof DataType.MapOf map) {
            return asJson(Typed.sql(map.entries(), "map_entries({0})", value));
        } else if (type instanceof DataType.Struct) {
            return Lambdas.let(
                    value,
                    struct -> Typed.sql(
                            STRING,
                            "CASE WHEN {0} IS NOT NULL THEN {1} END",
                            struct,
                            Typed.sql(
                                    STRING,
                                    "json_array({*})",
                                    Structs.members(struct).stream()
                                            .map(CarriedValues::asJson)
                                            .toList())));
        }
        return type.isNested()
                ? Typed.sql(STRING, "to_json({0})", Lambdas.transform(value, CarriedValues::asJson))
                : Typed.sql(STRING, "CAST({0} AS VARCHAR)", packed(value));
    }

    /** @param text JSON if the type is nested */
    private static Typed fromJson(DataType type, Typed text) {
        if (type == INTERVAL) {
            return Typed.sql(INTERVAL, "{0}", fromJson(INTERVAL_PARTS, text));
        } else if (type instanceof DataType.MapOf map) {
            return Typed.sql(type, "map_from_entries({0})", fromJson(map.entries(), text));
        } else if (!type.isNested()) {
            return unpacked(type, Typed.sql(carrierOf(type), "CAST({0} AS {type})", text));
        }
        Typed items = Typed.sql(new DataType.ArrayOf(STRING), "from_json({0}, '[\"VARCHAR\"]')", text);
        if (type instanceof DataType.ArrayOf array) {
            return Lambdas.transform(items, item -> fromJson(array.element(), item));
        }
        return Lambdas.let(
                items,
                list -> Typed.sql(
                        type,
                        "CASE WHEN {0} IS NOT NULL THEN {1} END",
                        list,
                        Structs.of(
                                type,
                                IntStream.range(0, type.parts().size())
                                        .mapToObj(i -> fromJson(
                                                type.parts().get(i), Typed.sql(STRING, "{0}[" + (i + 1) + "]", list)))
                                        .toList())));
    }

    private static @Nullable Object fromTree(DataType type, @Nullable Object tree) {
        if (tree instanceof List<?> items) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Object item : items) {
                values.add(fromTree(type == INTERVAL ? BIGINT : partOf(type, values.size()), item));
            }
            return values;
        }
        if (!(tree instanceof String text)) {
            return null;
        }
        DataType carrier = carrierOf(type);
        if (carrier == DOUBLE) {
            return Double.valueOf(text.replace("inf", "Infinity").replace("nan", "NaN"));
        }
        return carrier == BIGINT ? Long.valueOf(text) : carrier == BOOLEAN ? Boolean.valueOf(text) : read(type, text);
    }

    private static @Nullable Object toTree(DataType type, @Nullable Object value) {
        if (value instanceof List<?> items) {
            List<@Nullable Object> trees = new ArrayList<>();
            for (Object item : items) {
                trees.add(toTree(type == INTERVAL ? BIGINT : partOf(type, trees.size()), item));
            }
            return trees;
        }
        return value == null ? null : String.valueOf(write(type, value));
    }
}
