package dev.serac.dialect.internal.value;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.RawText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** One variant. Its text is Spark's JSON. */
public final class VariantValue {
    /** How {@link #hex} ends for JSON's null. */
    public static final String END_OF_NULL = " 00";

    public static final String NULL_IS_UNSUPPORTED =
            "Serac cannot compute a variant that is a JSON null and no part of another variant. Cast it to another type, or test it with is_variant_null.";

    private static final JsonFactory JSON = new JsonFactory();
    private static final DatePattern OFFSET = DatePattern.forFormatting("xxx");

    private final Variant variant;

    public VariantValue(Variant variant) {
        this.variant = variant;
    }

    public static VariantValue fromHex(String hex) {
        int gap = hex.indexOf(' ');
        Variant variant = new Variant(
                HexFormat.of().parseHex(hex, gap + 1, hex.length()),
                HexFormat.of().parseHex(hex, 0, gap));
        if (variant.getType() == Variant.Type.STRING && variant.getString().equals(RawText.VARIANT_NULL)) {
            VariantBuilder builder = new VariantBuilder();
            builder.appendNull();
            variant = builder.build();
        }
        return new VariantValue(variant);
    }

    /** The metadata and the value in Parquet's encoding, with a blank between them. */
    public String hex() {
        VariantBuilder builder = new VariantBuilder();
        appendTo(builder);
        Variant alone = builder.build();
        return Bytes.wrap(bytes(alone.getMetadataBuffer())) + " " + Bytes.wrap(bytes(alone.getValueBuffer()));
    }

    public boolean isNull() {
        return variant.getType() == Variant.Type.NULL;
    }

    public boolean isObject() {
        return variant.getType() == Variant.Type.OBJECT;
    }

    public boolean isArray() {
        return variant.getType() == Variant.Type.ARRAY;
    }

    /** None unless it is an object. */
    public SortedMap<String, VariantValue> fields() {
        SortedMap<String, VariantValue> fields = new TreeMap<>();
        for (int i = 0; isObject() && i < variant.numObjectElements(); i++) {
            Variant.ObjectField field = variant.getFieldAtIndex(i);
            fields.put(field.key, new VariantValue(field.value));
        }
        return fields;
    }

    /** None unless it is an array. */
    public List<VariantValue> elements() {
        return IntStream.range(0, isArray() ? variant.numArrayElements() : 0)
                .mapToObj(i -> new VariantValue(variant.getElementAtIndex(i)))
                .toList();
    }

    /** A value of SQL, and its type. */
    public record Scalar(DataType type, Object value) {}

    /** It must be no object, array or null. UUIDs and nanoseconds, which Spark's types cannot hold, are text. */
    public Scalar scalar() {
        return switch (variant.getType()) {
            case BOOLEAN -> new Scalar(BOOLEAN, variant.getBoolean());
            case BYTE, SHORT, INT, LONG -> new Scalar(BIGINT, variant.getLong());
            case FLOAT -> new Scalar(FLOAT, (double) variant.getFloat());
            case DOUBLE -> new Scalar(DOUBLE, variant.getDouble());
            case DECIMAL4, DECIMAL8, DECIMAL16 -> {
                BigDecimal stripped = variant.getDecimal().stripTrailingZeros();
                BigDecimal number = stripped.setScale(Math.max(stripped.scale(), 0), RoundingMode.UNNECESSARY);
                yield new Scalar(
                        new DataType.Decimal(Math.max(number.precision(), number.scale()), number.scale()), number);
            }
            case STRING -> new Scalar(STRING, variant.getString());
            case BINARY -> new Scalar(BINARY, Bytes.wrap(bytes(variant.getBinary())));
            case DATE -> new Scalar(DATE, (long) variant.getInt());
            case TIME -> new Scalar(TIME, variant.getLong());
            case TIMESTAMP_TZ -> new Scalar(TIMESTAMP, variant.getLong());
            case TIMESTAMP_NTZ -> new Scalar(TIMESTAMP_NTZ, variant.getLong());
            case UUID -> new Scalar(STRING, variant.getUUID().toString());
            case TIMESTAMP_NANOS_TZ ->
                new Scalar(STRING, Instant.EPOCH.plusNanos(variant.getLong()).toString());
            case TIMESTAMP_NANOS_NTZ ->
                new Scalar(
                        STRING,
                        LocalDateTime.ofInstant(Instant.EPOCH.plusNanos(variant.getLong()), ZoneOffset.UTC)
                                .toString());
            case OBJECT, ARRAY, NULL -> throw new IllegalStateException(variant.getType() + " is no scalar");
        };
    }

    public void appendTo(VariantBuilder builder) {
        if (isObject()) {
            VariantObjectBuilder object = builder.startObject();
            fields().forEach((key, value) -> {
                object.appendKey(key);
                value.appendTo(object);
            });
            builder.endObject();
        } else if (isArray()) {
            VariantBuilder array = builder.startArray();
            elements().forEach(element -> element.appendTo(array));
            builder.endArray();
        } else {
            builder.appendEncodedValue(variant.getValueBuffer());
        }
    }

    /** @param zone in which timestamps show */
    public String json(ZoneId zone) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(out, zone);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return json(ZoneOffset.UTC);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VariantValue value && hex().equals(value.hex());
    }

    @Override
    public int hashCode() {
        return hex().hashCode();
    }

    private void write(JsonGenerator out, ZoneId zone) throws IOException {
        if (isObject()) {
            out.writeStartObject();
            for (Map.Entry<String, VariantValue> field : fields().entrySet()) {
                out.writeFieldName(field.getKey());
                field.getValue().write(out, zone);
            }
            out.writeEndObject();
        } else if (isArray()) {
            out.writeStartArray();
            for (VariantValue element : elements()) {
                element.write(out, zone);
            }
            out.writeEndArray();
        } else if (isNull()) {
            out.writeNull();
        } else {
            write(out, scalar(), new SessionClock(zone, Instant.EPOCH));
        }
    }

    private static void write(JsonGenerator out, Scalar scalar, SessionClock clock) throws IOException {
        if (scalar.value instanceof Bytes bytes) {
            out.writeBinary(bytes.array());
            return;
        }
        String text = ValueCasts.text(scalar.value, scalar.type, clock);
        if (scalar.value instanceof Double number
                ? Double.isFinite(number)
                : scalar.type.isNumeric() || scalar.type == BOOLEAN) {
            out.writeRawValue(text);
        } else {
            out.writeString(
                    scalar.type == TIMESTAMP ? text + OFFSET.formatTimestamp((Long) scalar.value, clock.zone()) : text);
        }
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }
}
