package dev.serac.rows.internal.parquet;

import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.column.schema.EdgeInterpolationAlgorithm;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Spells Iceberg fields as a Parquet schema. */
final class ParquetSchemas {
    static final int INT_DIGITS = 9;
    static final int LONG_DIGITS = 18;

    private ParquetSchemas() {}

    static MessageType message(List<Field> fields) {
        return new MessageType("table", columns(fields));
    }

    /** Which fields of a struct get a column: not unknown ones, unless the group would be empty, which Parquet forbids. */
    static int[] written(List<Field> fields) {
        int[] known = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().kind() != Type.Kind.UNKNOWN)
                .toArray();
        return known.length == 0 && !fields.isEmpty() ? new int[] {0} : known;
    }

    private static List<org.apache.parquet.schema.Type> columns(List<Field> fields) {
        return Arrays.stream(written(fields))
                .mapToObj(i -> column(fields.get(i), fields.get(i).name()))
                .toList();
    }

    private static org.apache.parquet.schema.Type column(Field field, String name) {
        Repetition repetition = field.required() ? REQUIRED : OPTIONAL;
        List<Field> children = field.type().children();
        org.apache.parquet.schema.Type column = switch (field.type().kind()) {
            case STRUCT ->
                new GroupType(
                        repetition, name, columns(children.isEmpty() ? List.of(Schemas.fillerOf(field)) : children));
            case LIST ->
                Types.buildGroup(repetition)
                        .as(LogicalTypeAnnotation.listType())
                        .addField(new GroupType(REPEATED, "list", column(children.get(0), "element")))
                        .named(name);
            case MAP ->
                Types.buildGroup(repetition)
                        .as(LogicalTypeAnnotation.mapType())
                        .addField(new GroupType(
                                REPEATED,
                                "key_value",
                                column(children.get(0), "key"),
                                column(children.get(1), "value")))
                        .named(name);
            case VARIANT ->
                Types.buildGroup(repetition)
                        .as(LogicalTypeAnnotation.variantType((byte) 1))
                        .required(PrimitiveTypeName.BINARY)
                        .named("metadata")
                        .required(PrimitiveTypeName.BINARY)
                        .named("value")
                        .named(name);
            default -> primitive(field.type(), repetition, name);
        };
        return column.withId(field.id());
    }

    private static PrimitiveType primitive(Type type, Repetition repetition, String name) {
        PrimitiveTypeName physical = physical(type);
        int length = physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                ? 0
                : type instanceof Type.Fixed fixed
                        ? fixed.length()
                        : type instanceof Type.Decimal decimal ? ValueBytes.decimalWidth(decimal.precision()) : 16;
        return Types.primitive(physical, repetition)
                .length(length)
                .as(annotation(type))
                .named(name);
    }

    private static PrimitiveTypeName physical(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
            case UNKNOWN, INT, DATE -> PrimitiveTypeName.INT32;
            case LONG, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> PrimitiveTypeName.INT64;
            case FLOAT -> PrimitiveTypeName.FLOAT;
            case DOUBLE -> PrimitiveTypeName.DOUBLE;
            case UUID, FIXED -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
            case DECIMAL -> {
                int digits = ((Type.Decimal) type).precision();
                yield digits <= INT_DIGITS
                        ? PrimitiveTypeName.INT32
                        : digits <= LONG_DIGITS ? PrimitiveTypeName.INT64 : PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
            }
            default -> PrimitiveTypeName.BINARY;
        };
    }

    private static @Nullable LogicalTypeAnnotation annotation(Type type) {
        return switch (type.kind()) {
            case UNKNOWN -> LogicalTypeAnnotation.unknownType();
            case DECIMAL ->
                LogicalTypeAnnotation.decimalType(((Type.Decimal) type).scale(), ((Type.Decimal) type).precision());
            case DATE -> LogicalTypeAnnotation.dateType();
            case TIME -> LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS);
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                LogicalTypeAnnotation.timestampType(
                        Values.isZoned(type), Values.isNanos(type) ? TimeUnit.NANOS : TimeUnit.MICROS);
            case STRING -> LogicalTypeAnnotation.stringType();
            case UUID -> LogicalTypeAnnotation.uuidType();
            case GEOMETRY -> LogicalTypeAnnotation.geometryType(((Type.Geometry) type).crs());
            case GEOGRAPHY ->
                LogicalTypeAnnotation.geographyType(
                        ((Type.Geography) type).crs(),
                        EdgeInterpolationAlgorithm.valueOf(
                                ((Type.Geography) type).algorithm().toUpperCase(Locale.ROOT)));
            default -> null;
        };
    }
}
