package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.format.internal.value.Bytes;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON. */
public final class JsonWriter {
    private static final JsonFactory JSON = new JsonFactory();

    private final FormatOptions options;
    private final boolean pretty;
    private final boolean skipsNullFields;

    public JsonWriter(FormatOptions options) {
        this.options = options;
        pretty = options.flag("pretty", false);
        skipsNullFields = options.flag("ignoreNullFields", true);
    }

    /** Spark shows a key as it holds it, which for the others is not their text. */
    public static boolean writesKeysOf(DataType key) {
        return !key.contains(part -> part == BINARY || (part != key && part.isNested()));
    }

    public String write(Object value, DataType type) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(pretty ? out.useDefaultPrettyPrinter() : out, value, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void write(JsonGenerator out, @Nullable Object value, DataType type) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (type instanceof DataType.ArrayOf array) {
            out.writeStartArray();
            for (Object element : (List<?>) value) {
                write(out, element, array.element());
            }
            out.writeEndArray();
        } else if (type.isNested()) {
            out.writeStartObject();
            writeFields(out, (List<?>) value, type);
            out.writeEndObject();
        } else if (value instanceof VariantValue variant) {
            out.writeRawValue(variant.json(options.clock().zone()));
        } else if (value instanceof Bytes bytes) {
            out.writeBinary(bytes.array());
        } else if (value instanceof Double number ? Double.isFinite(number) : type.isNumeric() || type == BOOLEAN) {
            out.writeRawValue(options.format(value, type));
        } else {
            out.writeString(options.format(value, type));
        }
    }

    private void writeFields(JsonGenerator out, List<?> items, DataType type) throws IOException {
        for (int i = 0; i < items.size(); i++) {
            if (type instanceof DataType.MapOf map) {
                List<?> entry = (List<?>) items.get(i);
                out.writeFieldName(key(entry.get(0), map.key()));
                write(out, entry.get(1), map.value());
            } else if (items.get(i) != null || !skipsNullFields) {
                DataType.Member member = ((DataType.Struct) type).members().get(i);
                out.writeFieldName(member.name());
                write(out, items.get(i), member.type());
            }
        }
    }

    /** Dates and their kin show as their counts. */
    private static String key(@Nullable Object value, DataType type) {
        if (value instanceof List<?> parts) {
            return IntStream.range(0, parts.size())
                    .mapToObj(i -> key(parts.get(i), type.parts().get(type instanceof DataType.Struct ? i : 0)))
                    .collect(joining(",", "[", "]"));
        }
        return value instanceof Double number && type == FLOAT
                ? Float.toString(number.floatValue())
                : String.valueOf(value);
    }
}
