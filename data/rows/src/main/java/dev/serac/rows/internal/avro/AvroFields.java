package dev.serac.rows.internal.avro;

import static java.util.Objects.requireNonNullElse;

import dev.serac.rows.internal.file.StoredFields;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads an Avro schema as {@link StoredFields}. */
final class AvroFields {
    // A record may hold itself, which no Iceberg type can.
    private final Set<String> enclosing = new HashSet<>();

    private AvroFields() {}

    static List<Field> of(Schema record) {
        return new AvroFields().members(record);
    }

    /** What a union with null holds. Any other schema is given back. */
    static Schema withoutNull(Schema schema) {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> others = schema.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .toList();
        return others.size() == 1 ? others.get(0) : schema;
    }

    static String logicalType(Schema schema) {
        return requireNonNullElse(schema.getProp("logicalType"), "");
    }

    private List<Field> members(Schema record) {
        enclosing.add(record.getFullName());
        List<Field> members = record.getFields().stream()
                .map(member -> field(member.getObjectProp("field-id"), member.name(), member.schema()))
                .toList();
        enclosing.remove(record.getFullName());
        return members;
    }

    private Field field(@Nullable Object idProperty, String name, Schema schema) {
        Integer id = idProperty == null ? null : Integer.valueOf(idProperty.toString());
        Schema content = withoutNull(schema);
        Type type = type(content);
        return type == null
                ? StoredFields.foreign(
                        id, name, content.isUnion() ? "union" : content.getName() + " " + logicalType(content))
                : StoredFields.of(id, name, type, !schema.isNullable());
    }

    private @Nullable Type type(Schema schema) {
        String logical = logicalType(schema);
        if (logical.equals("decimal") && schema.getObjectProp("precision") instanceof Integer precision) {
            return precision > 38
                    ? null
                    : Types.decimal(precision, schema.getObjectProp("scale") instanceof Integer scale ? scale : 0);
        }
        return switch (schema.getType()) {
            case NULL -> Types.UNKNOWN;
            case BOOLEAN -> Types.BOOLEAN;
            case INT -> logical.equals("date") ? Types.DATE : logical.equals("time-millis") ? Types.TIME : Types.INT;
            case LONG ->
                logical.contains("timestamp-")
                        ? StoredFields.timestampType(
                                String.valueOf(schema.getObjectProp("adjust-to-utc"))
                                        .equals("true"),
                                logical.endsWith("-nanos"))
                        : logical.equals("time-micros") ? Types.TIME : Types.LONG;
            case FLOAT -> Types.FLOAT;
            case DOUBLE -> Types.DOUBLE;
            case STRING, ENUM -> Types.STRING;
            case BYTES -> Types.BINARY;
            case FIXED -> logical.equals("uuid") ? Types.UUID : Types.fixed(schema.getFixedSize());
            case RECORD ->
                logical.equals("variant")
                        ? Types.VARIANT
                        : enclosing.contains(schema.getFullName()) ? null : new Type.Struct(members(schema));
            case MAP ->
                new Type.MapOf(
                        field(schema.getObjectProp("key-id"), "key", Schema.create(Schema.Type.STRING)),
                        field(schema.getObjectProp("value-id"), "value", schema.getValueType()));
            case ARRAY -> {
                if (!logical.equals("map")) {
                    yield new Type.ListOf(
                            field(schema.getObjectProp("element-id"), "element", schema.getElementType()));
                }
                List<Field> entry = members(schema.getElementType());
                yield new Type.MapOf(entry.get(0).withName("key"), entry.get(1).withName("value"));
            }
            case UNION -> null;
        };
    }
}
