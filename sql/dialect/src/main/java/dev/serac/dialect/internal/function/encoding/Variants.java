package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Bytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** Makes variants of JSON and of SQL's values, and casts them back. */
public final class Variants {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern STEP = Pattern.compile("\\[(\\d{1,9})]|\\.([^.\\[]+)|\\['([^']*)']|\\[\"([^\"]*)\"]");

    private Variants() {}

    /** What follows the first value is passed over. */
    public static VariantValue parse(String json) {
        try (JsonParser in = JSON.createParser(json)) {
            in.nextToken();
            return read(in);
        } catch (IOException e) {
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_RECORD_IN_PARSING,
                    "The text '" + json
                            + "' is no valid JSON, or has a key twice. try_parse_json gives NULL for such text.");
        }
    }

    /** The value that starts at the current token. */
    static VariantValue read(JsonParser in) throws IOException {
        VariantBuilder builder = new VariantBuilder();
        append(builder, in);
        return new VariantValue(builder.build());
    }

    /** Whether values of this type can become variants. */
    public static boolean holds(DataType type) {
        return !type.contains(part -> part instanceof DataType.Interval
                || part == INTERVAL
                || part == TIME
                || part instanceof DataType.Extra
                || (part instanceof DataType.MapOf map && map.key() != STRING));
    }

    public static VariantValue of(Object value, DataType type) {
        VariantBuilder builder = new VariantBuilder();
        append(builder, value, type);
        return new VariantValue(builder.build());
    }

    /** The keys, and the indexes as {@code Integer}, of a path such as {@code $.items[0]}. */
    public static List<Object> steps(String path) {
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int from = 1;
        while (path.startsWith("$") && step.region(from, path.length()).lookingAt()) {
            steps.add(
                    step.group(1) != null
                            ? Integer.valueOf(step.group(1))
                            : Stream.of(step.group(2), step.group(3), step.group(4))
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElseThrow());
            from = step.end();
        }
        if (!path.startsWith("$") || from < path.length()) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_VARIANT_GET_PATH,
                    "The path '" + path + "' is not valid. A path looks like $.items[0]['unit price'].");
        }
        return steps;
    }

    public static @Nullable VariantValue find(VariantValue variant, List<Object> steps) {
        VariantValue found = variant;
        for (int i = 0; i < steps.size() && found != null; i++) {
            found = steps.get(i) instanceof Integer index
                    ? found.elements().stream().skip(index).findFirst().orElse(null)
                    : found.fields().get((String) steps.get(i));
        }
        return found;
    }

    /** @param lenient whether a part that cannot be cast is NULL */
    public static @Nullable Object cast(
            @Nullable VariantValue variant, DataType to, boolean lenient, SessionClock clock) {
        if (variant == null || to == VARIANT) {
            return variant;
        } else if (variant.isNull()) {
            return null;
        } else if (to instanceof DataType.ArrayOf array && variant.isArray()) {
            return variant.elements().stream()
                    .map(element -> cast(element, array.element(), lenient, clock))
                    .toList();
        } else if (to instanceof DataType.MapOf map && variant.isObject()) {
            return variant.fields().entrySet().stream()
                    .map(field -> Arrays.asList(field.getKey(), cast(field.getValue(), map.value(), lenient, clock)))
                    .toList();
        } else if (to instanceof DataType.Struct struct && variant.isObject()) {
            Map<String, VariantValue> fields = variant.fields();
            return struct.members().stream()
                    .map(member -> cast(fields.get(member.name()), member.type(), lenient, clock))
                    .toList();
        }
        Object value = variant.isObject() || variant.isArray()
                ? (to == STRING ? variant.json(clock.zone()) : null)
                : castOrNull(variant.scalar(), to, clock);
        if (value == null && !lenient) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_VARIANT_CAST,
                    "The variant " + variant + " cannot be cast to " + to.sql()
                            + ". try_variant_get gives NULL for such values.");
        }
        return value;
    }

    private static @Nullable Object castOrNull(VariantValue.Scalar scalar, DataType to, SessionClock clock) {
        if (to == TIMESTAMP
                && scalar.value() instanceof BigDecimal seconds
                && seconds.movePointRight(6).toBigInteger().bitLength() >= Long.SIZE) {
            return null;
        }
        try {
            return scalar.type().equals(to)
                    ? scalar.value()
                    : ValueCasts.isAllowed(scalar.type(), to)
                            ? ValueCasts.cast(scalar.value(), scalar.type(), to, clock)
                            : null;
        } catch (InvalidInputException e) {
            return null;
        }
    }

    private static void append(VariantBuilder builder, JsonParser in) throws IOException {
        switch (Objects.requireNonNullElse(in.currentToken(), JsonToken.NOT_AVAILABLE)) {
            case START_OBJECT -> {
                VariantObjectBuilder object = builder.startObject();
                Set<String> keys = new HashSet<>();
                for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
                    if (!keys.add(key)) {
                        throw new JsonParseException(in, "A key stands twice");
                    }
                    object.appendKey(key);
                    in.nextToken();
                    append(object, in);
                }
                builder.endObject();
            }
            case START_ARRAY -> {
                VariantBuilder array = builder.startArray();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    append(array, in);
                }
                builder.endArray();
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> appendNumber(builder, in);
            case VALUE_STRING -> builder.appendString(in.getText());
            case VALUE_TRUE, VALUE_FALSE -> builder.appendBoolean(in.getBooleanValue());
            case VALUE_NULL -> builder.appendNull();
            default -> throw new JsonParseException(in, "There is no value");
        }
    }

    /** A number without an exponent stays exact, as far as a decimal can hold it. */
    private static void appendNumber(VariantBuilder builder, JsonParser in) throws IOException {
        BigDecimal exact = in.getText().chars().anyMatch(Character::isLetter) ? null : in.getDecimalValue();
        if (exact == null || Math.max(exact.precision(), exact.scale()) > DataType.Decimal.MOST_DIGITS) {
            builder.appendDouble(in.getDoubleValue());
        } else if (exact.scale() == 0 && exact.unscaledValue().bitLength() < Long.SIZE) {
            appendWhole(builder, exact.longValue());
        } else {
            builder.appendDecimal(exact);
        }
    }

    private static void appendWhole(VariantBuilder builder, long number) {
        if (number == (byte) number) {
            builder.appendByte((byte) number);
        } else if (number == (short) number) {
            builder.appendShort((short) number);
        } else if (number == (int) number) {
            builder.appendInt((int) number);
        } else {
            builder.appendLong(number);
        }
    }

    private static void append(VariantBuilder builder, @Nullable Object value, DataType type) {
        if (value == null) {
            builder.appendNull();
        } else if (type instanceof DataType.ArrayOf array) {
            VariantBuilder elements = builder.startArray();
            ((List<?>) value).forEach(element -> append(elements, element, array.element()));
            builder.endArray();
        } else if (value instanceof List<?> items) {
            appendObject(builder, items, type);
        } else if (value instanceof BigDecimal decimal) {
            builder.appendDecimal(decimal);
        } else {
            switch ((DataType.Simple) type) {
                case VARIANT -> ((VariantValue) value).appendTo(builder);
                case BOOLEAN -> builder.appendBoolean((Boolean) value);
                case FLOAT -> builder.appendFloat(((Double) value).floatValue());
                case DOUBLE -> builder.appendDouble((Double) value);
                case STRING -> builder.appendString((String) value);
                case BINARY -> builder.appendBinary(ByteBuffer.wrap(((Bytes) value).array()));
                case DATE -> builder.appendDate(((Long) value).intValue());
                case TIMESTAMP -> builder.appendTimestampTz((Long) value);
                case TIMESTAMP_NTZ -> builder.appendTimestampNtz((Long) value);
                default -> appendWhole(builder, (Long) value);
            }
        }
    }

    private static void appendObject(VariantBuilder builder, List<?> items, DataType type) {
        VariantObjectBuilder object = builder.startObject();
        if (type instanceof DataType.Struct struct) {
            if (Set.copyOf(struct.names()).size() < items.size()) {
                throw new InvalidInputException(
                        "A variant cannot have a key twice, as " + type + " has. Rename one of the fields.");
            }
            for (int i = 0; i < items.size(); i++) {
                object.appendKey(struct.names().get(i));
                append(object, items.get(i), struct.parts().get(i));
            }
        } else {
            for (Object entry : items) {
                object.appendKey((String) ((List<?>) entry).get(0));
                append(object, ((List<?>) entry).get(1), type.parts().get(1));
            }
        }
        builder.endObject();
    }
}
