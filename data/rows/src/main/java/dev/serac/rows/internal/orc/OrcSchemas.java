package dev.serac.rows.internal.orc;

import dev.serac.format.internal.value.Values;
import dev.serac.rows.internal.file.StoredFields;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Spells Iceberg fields as an ORC schema, and reads one as {@link StoredFields}. */
final class OrcSchemas {
    private static final String ID = "iceberg.id";
    private static final String REQUIRED = "iceberg.required";
    private static final String LONG_TYPE = "iceberg.long-type";
    private static final String BINARY_TYPE = "iceberg.binary-type";
    private static final String STRUCT_TYPE = "iceberg.struct-type";
    private static final String LENGTH = "iceberg.length";
    private static final String UNIT = "iceberg.timestamp-unit";
    /** A list or map cannot leave out an unknown child as a struct does, so it gets a column of nulls with this mark. */
    private static final String UNKNOWN = "serac.unknown";

    private OrcSchemas() {}

    static TypeDescription struct(List<Field> fields) {
        TypeDescription struct = TypeDescription.createStruct();
        for (Field field : fields) {
            if (field.type().kind() != Type.Kind.UNKNOWN) {
                // ORC cannot read back a name with a backtick. Readers go by id.
                String name = field.name().replace('`', '_');
                while (name.isEmpty() || struct.getFieldNames().contains(name)) {
                    name += "_";
                }
                struct.addField(name, column(field));
            }
        }
        return struct;
    }

    /** ORC cuts names at a backtick, so some may repeat. Those get their position after one. */
    static List<Field> fields(TypeDescription struct) {
        List<String> names = struct.getFieldNames();
        return IntStream.range(0, names.size())
                .mapToObj(i -> field(
                        struct.getChildren().get(i),
                        names.indexOf(names.get(i)) == i ? names.get(i) : names.get(i) + "`" + i))
                .toList();
    }

    /** The column of a child of a stored field. */
    static TypeDescription child(TypeDescription parent, String name) {
        return parent.getChildren().get(positionOf(parent, name));
    }

    static int positionOf(TypeDescription parent, String name) {
        if (parent.getCategory() != TypeDescription.Category.STRUCT) {
            return name.equals("value") ? 1 : 0;
        }
        int position = parent.getFieldNames().indexOf(name);
        return position >= 0 ? position : Integer.parseInt(name.substring(name.lastIndexOf('`') + 1));
    }

    private static TypeDescription column(Field field) {
        Type type = field.type();
        List<Field> children = type.children();
        TypeDescription column = switch (type.kind()) {
            case UNKNOWN -> TypeDescription.createBoolean().setAttribute(UNKNOWN, "true");
            case BOOLEAN -> TypeDescription.createBoolean();
            case INT -> TypeDescription.createInt();
            case LONG -> TypeDescription.createLong().setAttribute(LONG_TYPE, "LONG");
            case FLOAT -> TypeDescription.createFloat();
            case DOUBLE -> TypeDescription.createDouble();
            case DECIMAL ->
                TypeDescription.createDecimal()
                        .withScale(((Type.Decimal) type).scale())
                        .withPrecision(((Type.Decimal) type).precision());
            case DATE -> TypeDescription.createDate();
            case TIME -> TypeDescription.createLong().setAttribute(LONG_TYPE, "TIME");
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                (Values.isZoned(type) ? TypeDescription.createTimestampInstant() : TypeDescription.createTimestamp())
                        .setAttribute(UNIT, Values.isNanos(type) ? "NANOS" : "MICROS");
            case STRING -> TypeDescription.createString();
            case UUID, BINARY, GEOMETRY, GEOGRAPHY ->
                TypeDescription.createBinary()
                        .setAttribute(BINARY_TYPE, type.kind().name());
            case FIXED ->
                TypeDescription.createBinary()
                        .setAttribute(BINARY_TYPE, "FIXED")
                        .setAttribute(LENGTH, String.valueOf(((Type.Fixed) type).length()));
            case VARIANT ->
                TypeDescription.createStruct()
                        .addField("metadata", TypeDescription.createBinary())
                        .addField("value", TypeDescription.createBinary())
                        .setAttribute(STRUCT_TYPE, "VARIANT");
            case STRUCT -> struct(children);
            case LIST -> TypeDescription.createList(column(children.get(0)));
            case MAP -> TypeDescription.createMap(column(children.get(0)), column(children.get(1)));
        };
        return column.setAttribute(ID, String.valueOf(field.id()))
                .setAttribute(REQUIRED, String.valueOf(field.required()));
    }

    private static Field field(TypeDescription column, String name) {
        String idText = column.getAttributeValue(ID);
        Integer id = idText == null ? null : Integer.valueOf(idText);
        Type type = type(column);
        return type == null
                ? StoredFields.foreign(id, name, column.toString())
                : StoredFields.of(id, name, type, has(column, REQUIRED, "true"));
    }

    private static @Nullable Type type(TypeDescription column) {
        return switch (column.getCategory()) {
            case BOOLEAN -> has(column, UNKNOWN, "true") ? Types.UNKNOWN : Types.BOOLEAN;
            case BYTE, SHORT, INT -> Types.INT;
            case LONG -> has(column, LONG_TYPE, "TIME") ? Types.TIME : Types.LONG;
            case FLOAT -> Types.FLOAT;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL -> Types.decimal(column.getPrecision(), column.getScale());
            case DATE -> Types.DATE;
            case TIMESTAMP -> StoredFields.timestampType(false, has(column, UNIT, "NANOS"));
            case TIMESTAMP_INSTANT -> StoredFields.timestampType(true, has(column, UNIT, "NANOS"));
            case STRING, VARCHAR, CHAR -> Types.STRING;
            case BINARY ->
                switch (String.valueOf(column.getAttributeValue(BINARY_TYPE))) {
                    case "UUID" -> Types.UUID;
                    case "FIXED" -> Types.fixed(Integer.parseInt(column.getAttributeValue(LENGTH)));
                    case "GEOMETRY" -> Types.GEOMETRY;
                    case "GEOGRAPHY" -> Types.GEOGRAPHY;
                    default -> Types.BINARY;
                };
            case Geometry -> new Type.Geometry(column.getCrs());
            case Geography ->
                new Type.Geography(
                        column.getCrs(),
                        column.getEdgeInterpolationAlgorithm().name().toLowerCase(Locale.ROOT));
            case STRUCT -> has(column, STRUCT_TYPE, "VARIANT") ? Types.VARIANT : new Type.Struct(fields(column));
            case LIST -> new Type.ListOf(field(column.getChildren().get(0), "element"));
            case MAP ->
                new Type.MapOf(
                        field(column.getChildren().get(0), "key").withRequired(true),
                        field(column.getChildren().get(1), "value"));
            case UNION -> null;
        };
    }

    private static boolean has(TypeDescription column, String attribute, String value) {
        return value.equals(column.getAttributeValue(attribute));
    }
}
