package dev.serac.format.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.Limits;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON trees of maps, lists, strings, numbers, booleans and null. */
public final class Json {
    /** Text that is JSON already. */
    public record Raw(String text) {}

    /** A tree that is written once, to be copied into many others. */
    public static final class Encoded {
        private final SerializedString json;

        public Encoded(Object tree) {
            this.json = new SerializedString(new String(bytes(tree), UTF_8));
        }
    }

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Limits.JSON_DEPTH)
                    .build())
            .build();

    private Json() {}

    /** @param source the file or other origin that an error names */
    public static @Nullable Object parse(byte[] bytes, String source) {
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            if (parser.nextToken() == null) {
                throw new DamagedFileException(source, "it is empty");
            }
            Object tree = read(parser);
            if (parser.nextToken() != null) {
                throw new DamagedFileException(source, "there is text after its JSON value");
            }
            return tree;
        } catch (StreamConstraintsException e) {
            throw new DamagedFileException(
                    source,
                    "its JSON nests more than " + Limits.JSON_DEPTH
                            + " deep, or has a name or number of outlandish length",
                    e);
        } catch (NumberFormatException e) {
            throw new DamagedFileException(source, "its JSON has a number whose exponent is out of range", e);
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null
                    ? ""
                    : " at line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            throw new DamagedFileException(source, "it is not valid JSON" + line, e);
        } catch (IOException e) {
            throw new DamagedFileException(source, "it is not valid JSON", e);
        }
    }

    public static @Nullable Object parse(String text, String source) {
        return parse(text.getBytes(UTF_8), source);
    }

    public static boolean isValid(String text) {
        try {
            parse(text, "");
            return true;
        } catch (DamagedFileException invalid) {
            return false;
        }
    }

    public static String write(@Nullable Object tree) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = FACTORY.createGenerator(text)) {
            generator.enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);
            write(generator, tree);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** In UTF-8. */
    public static byte[] bytes(@Nullable Object tree) {
        try (ByteArrayBuilder bytes = new ByteArrayBuilder()) {
            try (JsonGenerator generator = FACTORY.createGenerator(bytes)) {
                generator.enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);
                write(generator, tree);
            }
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An object from alternating names and values, in that order. Null values are left out. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                object.put((String) namesAndValues[i], namesAndValues[i + 1]);
            }
        }
        return object;
    }

    /** The value that starts at the current token. */
    private static @Nullable Object read(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> readObject(parser);
            case START_ARRAY -> {
                List<@Nullable Object> array = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser));
                }
                yield array;
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getBigIntegerValue()
                        : Long.valueOf(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> fraction(parser);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    private static Object readObject(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            object.put(name, read(parser));
        }
        return object;
    }

    /** A decimal keeps every digit, but has no NaN, infinity or negative zero. */
    private static Object fraction(JsonParser parser) throws IOException {
        if (parser.isNaN()) {
            return parser.getDoubleValue();
        }
        BigDecimal exact = parser.getDecimalValue();
        return exact.signum() == 0 && parser.getText().startsWith("-") ? Double.valueOf(-0.0) : exact;
    }

    private static void write(JsonGenerator generator, @Nullable Object tree) throws IOException {
        // These come first, since testing for a class is much cheaper than for an interface.
        if (tree instanceof String text) {
            generator.writeString(text);
        } else if (tree instanceof Long number) {
            generator.writeNumber(number);
        } else if (tree instanceof Encoded encoded) {
            generator.writeRawValue(encoded.json);
        } else if (tree instanceof Map<?, ?> object) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                generator.writeFieldName(String.valueOf(entry.getKey()));
                write(generator, entry.getValue());
            }
            generator.writeEndObject();
        } else if (tree instanceof Collection<?> array) {
            generator.writeStartArray();
            for (Object element : array) {
                write(generator, element);
            }
            generator.writeEndArray();
        } else if (tree instanceof Raw raw) {
            generator.writeRawValue(raw.text());
        } else {
            generator.writeObject(tree);
        }
    }
}
