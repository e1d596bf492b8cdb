package dev.serac.rows.internal.avro;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.RawText;
import dev.serac.format.internal.value.Values;
import dev.serac.rows.internal.file.EncodedVariant;
import dev.serac.rows.internal.file.Projection;
import dev.serac.rows.internal.file.StoredFields;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one Avro schema as internal ones, skipping the fields that are not selected. */
interface AvroDecoding {
    @Nullable
    Object read(Decoder in) throws IOException;

    static List<@Nullable Object> readRecord(Decoder in, List<AvroDecoding> members, int[] positions, int width)
            throws IOException {
        @Nullable Object[] values = new Object[width];
        for (int i = 0; i < positions.length; i++) {
            Object value = members.get(i).read(in);
            if (positions[i] >= 0) {
                values[positions[i]] = value;
            }
        }
        return Arrays.asList(values);
    }

    static AvroDecoding record(Schema record, List<Field> selected) {
        List<String> names = selected.stream().map(Field::name).toList();
        int[] positions = record.getFields().stream()
                .mapToInt(member -> names.indexOf(member.name()))
                .toArray();
        List<AvroDecoding> members = record.getFields().stream()
                .map(member -> of(
                        member.schema(),
                        positions[member.pos()] < 0
                                ? Types.UNKNOWN
                                : selected.get(positions[member.pos()]).type()))
                .toList();
        return in -> readRecord(in, members, positions, names.size());
    }

    private static AvroDecoding of(Schema schema, Type type) {
        if (type.kind() == Type.Kind.UNKNOWN || schema.getType() == Schema.Type.NULL) {
            return in -> {
                GenericDatumReader.skip(schema, in);
                return null;
            };
        }
        long perSecond = AvroFields.logicalType(schema).endsWith("-millis")
                ? 1000
                : AvroFields.logicalType(schema).endsWith("-nanos") ? 1_000_000_000 : 1_000_000;
        return switch (schema.getType()) {
            case UNION -> {
                List<AvroDecoding> branches = schema.getTypes().stream()
                        .map(branch -> of(branch, type))
                        .toList();
                yield in -> branches.get(in.readIndex()).read(in);
            }
            case BOOLEAN -> Decoder::readBoolean;
            case INT -> type.kind() == Type.Kind.TIME ? in -> in.readInt() * 1000L : Decoder::readInt;
            case LONG ->
                Values.isTimestamp(type)
                        ? in -> StoredFields.inUnitOf(type, in.readLong(), perSecond)
                        : Decoder::readLong;
            case FLOAT -> Decoder::readFloat;
            case DOUBLE -> Decoder::readDouble;
            case STRING -> AvroDecoding::text;
            case ENUM -> in -> schema.getEnumSymbols().get(in.readEnum());
            case BYTES -> in -> fromBytes(type, bytes(in));
            case FIXED ->
                in -> {
                    byte[] bytes = new byte[schema.getFixedSize()];
                    in.readFixed(bytes);
                    return fromBytes(type, bytes);
                };
            case RECORD -> type.kind() == Type.Kind.VARIANT ? variant(schema) : record(schema, type.children());
            case MAP ->
                map(
                        AvroDecoding::text,
                        of(schema.getValueType(), type.children().get(1).type()));
            default ->
                type.kind() == Type.Kind.MAP
                        ? map(
                                of(
                                        schema.getElementType()
                                                .getFields()
                                                .get(0)
                                                .schema(),
                                        type.children().get(0).type()),
                                of(
                                        schema.getElementType()
                                                .getFields()
                                                .get(1)
                                                .schema(),
                                        type.children().get(1).type()))
                        : list(of(
                                schema.getElementType(), type.children().get(0).type()));
        };
    }

    /** A string has the binary form of bytes. */
    private static Object text(Decoder in) throws IOException {
        return RawText.of(bytes(in));
    }

    private static byte[] bytes(Decoder in) throws IOException {
        ByteBuffer buffer = in.readBytes(null);
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    private static Object fromBytes(Type type, byte[] bytes) {
        if (type instanceof Type.Decimal decimal) {
            return new BigDecimal(new BigInteger(bytes), decimal.scale());
        }
        return type.kind() == Type.Kind.UUID ? Projection.uuid(bytes) : Bytes.wrap(bytes);
    }

    private static AvroDecoding variant(Schema schema) {
        AvroDecoding record = record(
                schema, List.of(Field.required("metadata", Types.BINARY), Field.required("value", Types.BINARY)));
        return in -> {
            List<?> parts = (List<?>) requireNonNull(record.read(in));
            return new EncodedVariant((Bytes) requireNonNull(parts.get(0)), (Bytes) requireNonNull(parts.get(1)));
        };
    }

    private static AvroDecoding list(AvroDecoding element) {
        return in -> {
            List<@Nullable Object> list = new ArrayList<>();
            for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
                for (long i = 0; i < count; i++) {
                    list.add(element.read(in));
                }
            }
            return list;
        };
    }

    /** A map and an array of pairs have the same binary form. */
    private static AvroDecoding map(AvroDecoding key, AvroDecoding value) {
        return in -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
                for (long i = 0; i < count; i++) {
                    map.put(key.read(in), value.read(in));
                }
            }
            return map;
        };
    }
}
