package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON as a value of a type. A field that does not fit is NULL, and so is an array or a map with an item that does not fit. */
public final class JsonReader {
    public static final String SYNTAX_OPTIONS =
            "allowComments allowUnquotedFieldNames allowSingleQuotes allowNumericLeadingZeros allowNonNumericNumbers allowBackslashEscapingAnyCharacter allowUnquotedControlChars";

    private static final Set<String> NOT_FINITE = Set.of("NaN", "+INF", "+Infinity", "Infinity", "-INF", "-Infinity");

    private final DataType root;
    private final FormatOptions options;
    private final JsonFactory factory;
    private final int corruptField;
    private final boolean readsNotFinite;

    public JsonReader(DataType root, FormatOptions options) {
        this.root = root;
        this.options = options;
        factory = factory(options);
        corruptField = options.corruptField(root);
        readsNotFinite = options.flag("allowNonNumericNumbers", true);
        options.prepareToRead(root);
    }

    static JsonFactory factory(FormatOptions options) {
        return new JsonFactoryBuilder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .configure(JsonReadFeature.ALLOW_JAVA_COMMENTS, options.flag("allowComments", false))
                .configure(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, options.flag("allowUnquotedFieldNames", false))
                .configure(JsonReadFeature.ALLOW_SINGLE_QUOTES, options.flag("allowSingleQuotes", true))
                .configure(
                        JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
                        options.flag("allowNumericLeadingZeros", false))
                .configure(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, options.flag("allowNonNumericNumbers", true))
                .configure(
                        JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                        options.flag("allowBackslashEscapingAnyCharacter", false))
                .configure(
                        JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS, options.flag("allowUnquotedControlChars", false))
                .build();
    }

    public @Nullable Object read(String json) {
        Object value = null;
        boolean whole = false;
        try (JsonParser in = factory.createParser(json)) {
            if (in.nextToken() == null) {
                return null;
            }
            Reading reading = new Reading(in);
            value = reading.root();
            whole = reading.whole && value != null;
        } catch (IOException e) {
            // No field took the failure upon itself, so nothing is kept.
        }
        if (!whole) {
            options.noteBadRecord(json, root);
        }
        if (!(root instanceof DataType.Struct)) {
            return value;
        }
        List<@Nullable Object> fields = new ArrayList<>(
                value instanceof List<?> read
                        ? read
                        : Collections.nCopies(root.parts().size(), null));
        if (corruptField >= 0) {
            fields.set(corruptField, whole ? null : json);
        }
        return fields;
    }

    /** A value that does not fit its type. */
    private static final class Misfit extends IOException {
        private static final long serialVersionUID = 1;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** After a misfit or bad syntax, the object around it goes on from wherever the parser stands, so later fields may still be found. */
    private final class Reading {
        private final JsonParser in;
        private boolean whole = true;

        Reading(JsonParser in) {
            this.in = in;
        }

        @Nullable
        Object root() throws IOException {
            if (in.isExpectedStartObjectToken()
                    && root instanceof DataType.ArrayOf array
                    && array.element() instanceof DataType.Struct struct) {
                return List.of(struct(struct));
            }
            return value(root);
        }

        private @Nullable Object value(DataType type) throws IOException {
            JsonToken token = in.hasToken(JsonToken.FIELD_NAME) ? in.nextToken() : in.currentToken();
            if (type == VARIANT) {
                return Variants.read(in);
            } else if (token == null || token == JsonToken.VALUE_NULL) {
                return null;
            } else if (type == STRING && !token.isStructEnd()) {
                return JsonPaths.text(in);
            } else if (type instanceof DataType.ArrayOf array && token == JsonToken.START_ARRAY) {
                List<@Nullable Object> elements = new ArrayList<>();
                while (movesOnBefore(JsonToken.END_ARRAY)) {
                    elements.add(value(array.element()));
                }
                return elements;
            } else if (type instanceof DataType.Struct struct && token == JsonToken.START_OBJECT) {
                return struct(struct);
            } else if (type instanceof DataType.MapOf map && token == JsonToken.START_OBJECT) {
                return map(map);
            }
            Object value = type.isNested() || !token.isScalarValue()
                    ? null
                    : token == JsonToken.VALUE_STRING ? fromText(in.getText(), type) : fromNumberOrTruth(type);
            if (value == null) {
                throw new Misfit();
            }
            return value;
        }

        private boolean movesOnBefore(JsonToken end) throws IOException {
            return in.nextToken() != null && !in.hasToken(end);
        }

        private List<@Nullable Object> struct(DataType.Struct type) throws IOException {
            List<String> names = type.names();
            List<@Nullable Object> fields = new ArrayList<>(Collections.nCopies(names.size(), null));
            while (movesOnBefore(JsonToken.END_OBJECT)) {
                int index = names.lastIndexOf(in.currentName());
                try {
                    if (index >= 0) {
                        fields.set(index, value(type.members().get(index).type()));
                    }
                } catch (IOException e) {
                    whole = false;
                }
                in.skipChildren();
            }
            return fields;
        }

        private Object map(DataType.MapOf type) throws IOException {
            List<List<@Nullable Object>> entries = new ArrayList<>();
            boolean fits = true;
            while (movesOnBefore(JsonToken.END_OBJECT)) {
                try {
                    entries.add(Arrays.asList(in.currentName(), value(type.value())));
                } catch (IOException e) {
                    fits = false;
                    in.skipChildren();
                }
            }
            if (!fits) {
                throw new Misfit();
            } else if (entries.stream().map(entry -> entry.get(0)).distinct().count() < entries.size()) {
                throw new InvalidInputException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        "Serac does not support a map from a JSON object that has a key twice.");
            }
            return entries;
        }

        private @Nullable Object fromText(String text, DataType type) {
            if (type == BINARY) {
                try {
                    return Base64Variants.getDefaultVariant().decode(text);
                } catch (IllegalArgumentException e) {
                    return null;
                }
            } else if (type.isFloating()) {
                return readsNotFinite && NOT_FINITE.contains(text)
                        ? Double.valueOf(text.replace("INF", "Infinity"))
                        : null;
            }
            return type.isIntegral() || type == BOOLEAN || type == VOID ? null : options.parse(text, type);
        }

        private @Nullable Object fromNumberOrTruth(DataType type) throws IOException {
            if (in.currentToken().isBoolean()) {
                return type == BOOLEAN ? in.getBooleanValue() : null;
            } else if (type.isFloating()) {
                return type == FLOAT ? in.getFloatValue() : in.getDoubleValue();
            } else if (type instanceof DataType.Decimal) {
                return options.parse(in.getText(), type);
            } else if (!in.hasToken(JsonToken.VALUE_NUMBER_INT)
                    || in.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
                return null;
            }
            long number = in.getLongValue();
            try {
                // Spark takes a byte with or without a sign.
                return type == TIMESTAMP
                        ? (Object) Math.multiplyExact(number, 1_000_000L)
                        : type.isIntegral()
                                ? (Object) ValueCasts.fitted(
                                        type == TINYINT && number >> 8 == 0 ? (byte) number : number, type)
                                : null;
            } catch (ArithmeticException e) {
                return null;
            }
        }
    }
}
