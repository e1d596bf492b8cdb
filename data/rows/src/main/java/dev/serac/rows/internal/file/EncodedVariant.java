package dev.serac.rows.internal.file;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.RawText;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** A variant in its binary encoding, which keeps the types that JSON lacks. */
public record EncodedVariant(Bytes metadata, Bytes value) {
    private static final int MOST_DIGITS = 38;

    public static EncodedVariant of(ByteBuffer metadata, ByteBuffer value) {
        return new EncodedVariant(copy(metadata), copy(value));
    }

    /** From a variant that is encoded already, or JSON text. */
    public static EncodedVariant of(Object variant) {
        if (variant instanceof EncodedVariant encoded) {
            return encoded;
        }
        VariantBuilder builder = new VariantBuilder();
        append(builder, Json.parse((String) variant, "A variant"));
        Variant built = builder.build();
        return of(built.getMetadataBuffer(), built.getValueBuffer());
    }

    public boolean isNull() {
        return new Variant(value.array(), metadata.array()).getType() == Variant.Type.NULL;
    }

    public boolean isStandInForNull() {
        return new Variant(value.array(), metadata.array()).getType() == Variant.Type.STRING
                && toJson().equals(RawText.VARIANT_NULL_JSON);
    }

    public String toJson() {
        return Json.write(tree(new Variant(value.array(), metadata.array())));
    }

    private static void append(VariantBuilder builder, @Nullable Object tree) {
        if (tree == null) {
            builder.appendNull();
        } else if (tree instanceof Map<?, ?> members) {
            VariantObjectBuilder object = builder.startObject();
            members.forEach((key, member) -> {
                object.appendKey((String) key);
                append(object, member);
            });
            builder.endObject();
        } else if (tree instanceof List<?> elements) {
            VariantArrayBuilder array = builder.startArray();
            elements.forEach(element -> append(array, element));
            builder.endArray();
        } else if (tree instanceof String text) {
            builder.appendString(text);
        } else if (tree instanceof Boolean flag) {
            builder.appendBoolean(flag);
        } else if (tree instanceof Long number) {
            appendInteger(builder, number);
        } else if (tree instanceof Double number) {
            builder.appendDouble(number);
        } else {
            BigDecimal exact = tree instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) tree;
            if (exact.scale() >= 0 && exact.scale() <= MOST_DIGITS && exact.precision() <= MOST_DIGITS) {
                builder.appendDecimal(exact);
            } else {
                builder.appendDouble(exact.doubleValue());
            }
        }
    }

    private static void appendInteger(VariantBuilder builder, long number) {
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

    private static @Nullable Object tree(Variant variant) {
        return switch (variant.getType()) {
            case OBJECT -> {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (int i = 0; i < variant.numObjectElements(); i++) {
                    Variant.ObjectField member = variant.getFieldAtIndex(i);
                    object.put(member.key, tree(member.value));
                }
                yield object;
            }
            case ARRAY -> {
                List<@Nullable Object> array = new ArrayList<>();
                for (int i = 0; i < variant.numArrayElements(); i++) {
                    array.add(tree(variant.getElementAtIndex(i)));
                }
                yield array;
            }
            case NULL -> null;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> variant.getLong();
            case FLOAT -> variant.getFloat();
            case DOUBLE -> variant.getDouble();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal();
            case STRING -> variant.getString();
            case UUID -> variant.getUUID().toString();
            case BINARY ->
                Base64.getEncoder().encodeToString(copy(variant.getBinary()).array());
            case DATE -> Values.text(Types.DATE, variant.getInt());
            case TIME -> Values.text(Types.TIME, variant.getLong());
            case TIMESTAMP_TZ -> Values.text(Types.TIMESTAMPTZ, variant.getLong());
            case TIMESTAMP_NTZ -> Values.text(Types.TIMESTAMP, variant.getLong());
            case TIMESTAMP_NANOS_TZ -> Values.text(Types.TIMESTAMPTZ_NS, variant.getLong());
            case TIMESTAMP_NANOS_NTZ -> Values.text(Types.TIMESTAMP_NS, variant.getLong());
        };
    }

    private static Bytes copy(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return Bytes.wrap(bytes);
    }
}
