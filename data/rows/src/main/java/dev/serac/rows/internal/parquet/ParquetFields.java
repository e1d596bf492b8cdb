package dev.serac.rows.internal.parquet;

import dev.serac.rows.internal.file.StoredFields;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet schema as {@link StoredFields}, with the lists and maps of older writers too. */
final class ParquetFields {
    private ParquetFields() {}

    static List<Field> of(GroupType struct) {
        return struct.getFields().stream()
                .map(column -> member(column, column.getName()))
                .toList();
    }

    /** Parquet's rules for telling the middle level of a list from the element of an old two-level one. */
    static boolean hasMiddleLevel(GroupType list) {
        org.apache.parquet.schema.Type repeated = list.getType(0);
        return !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !repeated.asGroupType().getType(0).isRepetition(Repetition.REPEATED)
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }

    /** Outside a list or map, a repeated column is a list of itself. */
    private static Field member(org.apache.parquet.schema.Type column, String name) {
        if (!column.isRepetition(Repetition.REPEATED)) {
            return field(column, name);
        }
        return StoredFields.of(
                idOf(column), name, new Type.ListOf(field(column, "element").withId(StoredFields.NO_ID)), true);
    }

    private static Field field(org.apache.parquet.schema.Type column, String name) {
        if (column.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation) {
            return StoredFields.foreign(idOf(column), name, "FLOAT16").withType(Types.FLOAT);
        }
        Type type = column.isPrimitive() ? primitive(column.asPrimitiveType()) : group(column.asGroupType());
        return type == null
                ? StoredFields.foreign(idOf(column), name, String.valueOf(column.getLogicalTypeAnnotation()))
                : StoredFields.of(idOf(column), name, type, !column.isRepetition(Repetition.OPTIONAL));
    }

    private static Type group(GroupType group) {
        LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
        if (annotation instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
            return new Type.ListOf(field(
                    hasMiddleLevel(group) ? group.getType(0).asGroupType().getType(0) : group.getType(0), "element"));
        }
        if (annotation instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation) {
            GroupType entry = group.getType(0).asGroupType();
            return new Type.MapOf(
                    field(entry.getType(0), "key").withRequired(true),
                    entry.getFieldCount() > 1
                            ? field(entry.getType(1), "value")
                            : StoredFields.of(null, "value", Types.UNKNOWN, false));
        }
        // Before Parquet had the annotation, only the missing ids told a variant from a struct.
        boolean variant = annotation instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation
                || (group.getId() != null
                        && group.containsField("metadata")
                        && (group.containsField("value") || group.containsField("typed_value"))
                        && group.getFields().stream().allMatch(part -> part.getId() == null));
        return variant ? Types.VARIANT : new Type.Struct(of(group));
    }

    private static @Nullable Type primitive(PrimitiveType column) {
        LogicalTypeAnnotation annotation = column.getLogicalTypeAnnotation();
        if (annotation == null) {
            return switch (column.getPrimitiveTypeName()) {
                case BOOLEAN -> Types.BOOLEAN;
                case INT32 -> Types.INT;
                case INT64 -> Types.LONG;
                case INT96 -> Types.TIMESTAMPTZ;
                case FLOAT -> Types.FLOAT;
                case DOUBLE -> Types.DOUBLE;
                case BINARY -> Types.BINARY;
                case FIXED_LEN_BYTE_ARRAY -> Types.fixed(column.getTypeLength());
            };
        }
        if (annotation instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer) {
            int bits = integer.getBitWidth() + (integer.isSigned() ? 0 : 1);
            return bits <= Integer.SIZE ? Types.INT : bits <= Long.SIZE ? Types.LONG : Types.decimal(20, 0);
        }
        if (annotation instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return decimal.getPrecision() <= 38 ? Types.decimal(decimal.getPrecision(), decimal.getScale()) : null;
        }
        if (annotation instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time) {
            return StoredFields.timestampType(
                    time.isAdjustedToUTC(), time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS);
        }
        if (annotation instanceof LogicalTypeAnnotation.GeometryLogicalTypeAnnotation shape) {
            return new Type.Geometry(crs(shape.getCrs()));
        }
        if (annotation instanceof LogicalTypeAnnotation.GeographyLogicalTypeAnnotation shape) {
            return new Type.Geography(
                    crs(shape.getCrs()),
                    shape.getAlgorithm() == null
                            ? "spherical"
                            : shape.getAlgorithm().name().toLowerCase(Locale.ROOT));
        }
        if (annotation instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.EnumLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation) {
            return Types.STRING;
        }
        return annotation instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation
                ? Types.DATE
                : annotation instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation
                        ? Types.TIME
                        : annotation instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation
                                ? Types.UUID
                                : annotation instanceof LogicalTypeAnnotation.BsonLogicalTypeAnnotation
                                        ? Types.BINARY
                                        : annotation instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation
                                                ? Types.UNKNOWN
                                                : null;
    }

    private static String crs(@Nullable String stated) {
        return stated == null || stated.isEmpty() ? Types.DEFAULT_CRS : stated;
    }

    private static @Nullable Integer idOf(org.apache.parquet.schema.Type column) {
        return column.getId() == null ? null : column.getId().intValue();
    }
}
