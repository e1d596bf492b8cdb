package dev.serac.format.internal.avro;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Spells Iceberg types as Avro schemas, with their field ids, as JSON trees. */
public final class AvroSchemas {
    private AvroSchemas() {}

    public static Map<String, @Nullable Object> record(String name, List<Field> fields) {
        return Json.object(
                "type",
                "record",
                "name",
                name,
                "fields",
                fields.stream().map(AvroSchemas::field).toList());
    }

    /** A name that Avro accepts. Readers go by field id, so it need not be reversible. */
    public static String validName(String name) {
        StringBuilder valid = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean digit = c >= '0' && c <= '9';
            if (digit || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
                valid.append(digit && valid.isEmpty() ? "_" : "").append(c);
            } else {
                valid.append("_x").append(Integer.toHexString(c).toUpperCase(Locale.ROOT));
            }
        }
        return valid.toString();
    }

    private static Map<String, @Nullable Object> field(Field field) {
        String name = validName(field.name());
        Map<String, @Nullable Object> json = Json.object(
                "name",
                name,
                "type",
                slot(field),
                "field-id",
                field.id(),
                "iceberg-field-name",
                name.equals(field.name()) ? null : field.name());
        if (!field.required()) {
            json.put("default", null);
        }
        return json;
    }

    private static Object slot(Field field) {
        Object type = type(field);
        return field.required() || type.equals("null") ? type : List.of("null", type);
    }

    private static Object type(Field field) {
        Type type = field.type();
        List<Field> children = type.children();
        String name = "r" + field.id();
        return switch (type.kind()) {
            case UNKNOWN -> "null";
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING -> type.toString();
            case DATE -> Json.object("type", "int", "logicalType", "date");
            case TIME -> Json.object("type", "long", "logicalType", "time-micros");
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                Json.object(
                        "type",
                        "long",
                        "logicalType",
                        Values.isNanos(type) ? "timestamp-nanos" : "timestamp-micros",
                        "adjust-to-utc",
                        Values.isZoned(type));
            case DECIMAL -> {
                Type.Decimal decimal = (Type.Decimal) type;
                yield Json.object(
                        "type",
                        "fixed",
                        "name",
                        name,
                        "size",
                        ValueBytes.decimalWidth(decimal.precision()),
                        "logicalType",
                        "decimal",
                        "precision",
                        decimal.precision(),
                        "scale",
                        decimal.scale());
            }
            case UUID -> Json.object("type", "fixed", "name", name, "size", 16, "logicalType", "uuid");
            case FIXED -> Json.object("type", "fixed", "name", name, "size", ((Type.Fixed) type).length());
            case BINARY, GEOMETRY, GEOGRAPHY -> "bytes";
            case VARIANT ->
                Json.object(
                        "type",
                        "record",
                        "name",
                        name,
                        "logicalType",
                        "variant",
                        "fields",
                        List.of(
                                Json.object("name", "metadata", "type", "bytes"),
                                Json.object("name", "value", "type", "bytes")));
            case STRUCT -> record(name, children);
            case LIST ->
                Json.object(
                        "type",
                        "array",
                        "items",
                        slot(children.get(0)),
                        "element-id",
                        children.get(0).id());
            case MAP ->
                Json.object(
                        "type",
                        "array",
                        "items",
                        record(
                                "k" + children.get(0).id() + "_v"
                                        + children.get(1).id(),
                                children),
                        "logicalType",
                        "map");
        };
    }
}
