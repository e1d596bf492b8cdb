package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The types that fit a JSON text or a variant. */
public final class InferredTypes {
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-zA-Z_]\\w*");

    private InferredTypes() {}

    public static DataType of(VariantValue variant) {
        if (variant.isObject()) {
            return new DataType.Struct(variant.fields().entrySet().stream()
                    .map(field -> new DataType.Member(field.getKey(), of(field.getValue())))
                    .toList());
        } else if (variant.isArray()) {
            return new DataType.ArrayOf(
                    variant.elements().stream().map(InferredTypes::of).reduce(VOID, (a, b) -> merged(a, b, VARIANT)));
        }
        return variant.isNull() ? VOID : variant.scalar().type();
    }

    public static DataType ofJson(String json, FormatOptions options) {
        try (JsonParser in = JsonReader.factory(options).createParser(json)) {
            in.nextToken();
            return settled(read(in, options));
        } catch (IOException e) {
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_RECORD_IN_PARSING, "The text '" + json + "' is no valid JSON.");
        }
    }

    /** @param otherwise for types that do not meet */
    public static DataType merged(DataType a, DataType b, DataType otherwise) {
        if (a instanceof DataType.Struct && b instanceof DataType.Struct) {
            Map<String, DataType> members = new TreeMap<>();
            Stream.of(a, b)
                    .flatMap(struct -> ((DataType.Struct) struct).members().stream())
                    .forEach(member -> members.merge(member.name(), member.type(), (x, y) -> merged(x, y, otherwise)));
            return new DataType.Struct(members.entrySet().stream()
                    .map(member -> new DataType.Member(member.getKey(), member.getValue()))
                    .toList());
        } else if (a instanceof DataType.ArrayOf x && b instanceof DataType.ArrayOf y) {
            return new DataType.ArrayOf(merged(x.element(), y.element(), otherwise));
        } else if (a.equals(b) || a == VOID || b == VOID) {
            return a == VOID ? b : a;
        } else if (a.isNumeric() && b.isNumeric() && !a.isFloating() && !b.isFloating()) {
            DataType.Decimal x = CommonTypes.asDecimal(a);
            DataType.Decimal y = CommonTypes.asDecimal(b);
            int scale = Math.max(x.scale(), y.scale());
            return decimalOrDouble(Math.max(x.wholeDigits(), y.wholeDigits()) + scale, scale);
        } else if (Set.of(a, b).equals(Set.of(BIGINT, FLOAT))) {
            return FLOAT;
        }
        return (a.isNumeric() && b.isNumeric()) || (a.isDateOrTimestamp() && b.isDateOrTimestamp())
                ? CommonTypes.of(a, b).orElseThrow()
                : otherwise;
    }

    /** @param structWord STRUCT, or OBJECT */
    public static String text(DataType type, String structWord) {
        if (type instanceof DataType.Struct struct) {
            return struct.members().stream()
                    .map(member -> (PLAIN_NAME.matcher(member.name()).matches()
                                    ? member.name()
                                    : SqlText.backticked(member.name()))
                            + ": " + text(member.type(), structWord))
                    .collect(joining(", ", structWord + "<", ">"));
        }
        return type instanceof DataType.ArrayOf array ? "ARRAY<" + text(array.element(), structWord) + ">" : type.sql();
    }

    static DataType read(JsonParser in, FormatOptions options) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.START_OBJECT) {
            List<DataType.Member> members = new ArrayList<>();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                members.add(new DataType.Member(name, read(in, options)));
            }
            return new DataType.Struct(members.stream()
                    .sorted(Comparator.comparing(DataType.Member::name))
                    .toList());
        } else if (token == JsonToken.START_ARRAY) {
            DataType element = VOID;
            while (in.nextToken() != JsonToken.END_ARRAY) {
                element = merged(element, read(in, options), STRING);
            }
            return new DataType.ArrayOf(element);
        } else if (token == null || token == JsonToken.VALUE_NULL || in.getTextLength() == 0) {
            return VOID;
        } else if (token == JsonToken.VALUE_STRING) {
            return options.flag("prefersDecimal", false) ? ofNumberInText(in.getText()) : STRING;
        } else if (options.flag("primitivesAsString", false) || token.isBoolean()) {
            return options.flag("primitivesAsString", false) ? STRING : BOOLEAN;
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT && !options.flag("prefersDecimal", false)) {
            return DOUBLE;
        }
        BigDecimal number = in.getDecimalValue();
        return token == JsonToken.VALUE_NUMBER_INT && number.unscaledValue().bitLength() < Long.SIZE
                ? BIGINT
                : decimalOrDouble(Math.max(number.precision(), number.scale()), number.scale());
    }

    private static DataType ofNumberInText(String text) {
        try {
            BigDecimal number = new BigDecimal(text.replace(",", ""));
            return number.scale() >= 0
                            && number.scale() <= number.precision()
                            && number.precision() <= DataType.Decimal.MOST_DIGITS
                    ? new DataType.Decimal(number.precision(), number.scale())
                    : STRING;
        } catch (NumberFormatException e) {
            return STRING;
        }
    }

    private static DataType decimalOrDouble(int precision, int scale) {
        if (scale < 0) {
            throw new InvalidInputException("prefersDecimal finds no decimal type for a number with a large exponent.");
        }
        return precision > DataType.Decimal.MOST_DIGITS ? DOUBLE : new DataType.Decimal(precision, scale);
    }

    /** What is only ever null becomes text, and fields that hold only empty objects go. */
    static DataType settled(DataType type) {
        if (type instanceof DataType.Struct struct) {
            return new DataType.Struct(struct.members().stream()
                    .filter(member -> member.type().contains(part -> !part.isNested()))
                    .map(member -> new DataType.Member(member.name(), settled(member.type())))
                    .toList());
        }
        return type == VOID
                ? STRING
                : type.withParts(
                        type.parts().stream().map(InferredTypes::settled).toList());
    }
}
