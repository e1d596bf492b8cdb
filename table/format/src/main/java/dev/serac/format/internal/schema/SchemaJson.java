package dev.serac.format.internal.schema;

import static java.util.Objects.requireNonNullElse;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortField;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON of schemas, partition specs and sort orders. */
public final class SchemaJson {
    /** Partition field ids start here. */
    public static final int FIRST_PARTITION_ID = 1000;

    private SchemaJson() {}

    public static Schema readSchema(JsonObject json) {
        return new Schema(
                requireNonNullElse(json.optionalInt("schema-id"), 0),
                readFields(json),
                json.has("identifier-field-ids") ? json.ints("identifier-field-ids") : List.of());
    }

    public static Map<String, @Nullable Object> write(Schema schema) {
        return Json.object(
                "type",
                "struct",
                "schema-id",
                schema.id(),
                "identifier-field-ids",
                schema.identifierFieldIds().isEmpty() ? null : schema.identifierFieldIds(),
                "fields",
                schema.columns().stream().map(SchemaJson::write).toList());
    }

    /** Version 1 left partition field ids out, and counted them from the first. */
    public static PartitionSpec readSpec(int id, List<JsonObject> fields) {
        List<PartitionField> read = new ArrayList<>();
        for (JsonObject field : fields) {
            int fieldId = requireNonNullElse(field.optionalInt("field-id"), FIRST_PARTITION_ID + read.size());
            read.add(new PartitionField(sourceIds(field), fieldId, field.string("name"), readTransform(field)));
        }
        return new PartitionSpec(id, read);
    }

    public static Map<String, @Nullable Object> write(PartitionSpec spec) {
        return Json.object("spec-id", spec.id(), "fields", writeFields(spec));
    }

    public static List<Map<String, @Nullable Object>> writeFields(PartitionSpec spec) {
        return spec.fields().stream()
                .map(field -> withSources(
                        field.sourceIds(),
                        Json.object(
                                "name",
                                field.name(),
                                "transform",
                                field.transform().toString(),
                                "field-id",
                                field.id())))
                .toList();
    }

    public static SortOrder readOrder(JsonObject json) {
        return new SortOrder(
                json.intValue("order-id"),
                json.objects("fields").stream()
                        .map(field -> new SortField(
                                sourceIds(field),
                                readTransform(field),
                                isFirstOf(field, "direction", "asc", "desc"),
                                isFirstOf(field, "null-order", "nulls-first", "nulls-last")))
                        .toList());
    }

    public static Map<String, @Nullable Object> write(SortOrder order) {
        return Json.object(
                "order-id",
                order.id(),
                "fields",
                order.fields().stream()
                        .map(field -> withSources(
                                field.sourceIds(),
                                Json.object(
                                        "transform",
                                        field.transform().toString(),
                                        "direction",
                                        field.ascending() ? "asc" : "desc",
                                        "null-order",
                                        field.nullsFirst() ? "nulls-first" : "nulls-last")))
                        .toList());
    }

    /** The type that the spec spells this way, if it is not nested. */
    public static Optional<Type> parseType(String text) {
        int open = Math.max(text.indexOf('('), text.indexOf('['));
        if (open >= 0 && !text.endsWith(text.charAt(open) == '(' ? ")" : "]")) {
            return Optional.empty();
        }
        String name = (open < 0 ? text : text.substring(0, open)).strip().toLowerCase(Locale.ROOT);
        List<String> arguments = open < 0
                ? List.of()
                : Arrays.stream(text.substring(open + 1, text.length() - 1).split(","))
                        .map(String::strip)
                        .toList();
        String crs = arguments.isEmpty() ? Types.DEFAULT_CRS : arguments.get(0);
        try {
            return Optional.of(
                    switch (name) {
                        case "decimal" ->
                            Types.decimal(Integer.parseInt(arguments.get(0)), Integer.parseInt(arguments.get(1)));
                        case "fixed" -> Types.fixed(Integer.parseInt(arguments.get(0)));
                        case "geometry" -> new Type.Geometry(crs);
                        case "geography" ->
                            new Type.Geography(
                                    crs,
                                    arguments.size() < 2
                                            ? "spherical"
                                            : arguments.get(1).toLowerCase(Locale.ROOT));
                        default ->
                            new Type.Simple(Type.Kind.valueOf(text.strip().toUpperCase(Locale.ROOT)));
                    });
        } catch (IllegalArgumentException | IndexOutOfBoundsException | InvalidInputException notAType) {
            return Optional.empty();
        }
    }

    private static List<Field> readFields(JsonObject struct) {
        return struct.objects("fields").stream().map(SchemaJson::readField).toList();
    }

    private static Field readField(JsonObject json) {
        Field field = new Field(
                json.intValue("id"),
                json.string("name"),
                readType(json, "type"),
                json.bool("required"),
                json.optionalString("doc"),
                rawJson(json, "initial-default"),
                rawJson(json, "write-default"));
        checkDefault(json, "initial-default", () -> ValueJson.initialDefault(field));
        checkDefault(json, "write-default", () -> ValueJson.writeDefault(field));
        return field;
    }

    private static void checkDefault(JsonObject json, String name, Runnable decode) {
        try {
            decode.run();
        } catch (RuntimeException e) {
            throw json.damaged(name, "is no value of the column's type");
        }
    }

    private static @Nullable String rawJson(JsonObject json, String name) {
        return json.has(name) ? Json.write(json.raw(name)) : null;
    }

    private static Type readType(JsonObject parent, String name) {
        if (parent.raw(name) instanceof String text) {
            return parseType(text).orElseThrow(() -> parent.damaged(name, "names the unknown type '" + text + "'"));
        }
        JsonObject json = parent.object(name);
        return switch (json.string("type")) {
            case "struct" -> new Type.Struct(readFields(json));
            case "list" -> new Type.ListOf(readPart(json, "element", json.bool("element-required")));
            case "map" ->
                new Type.MapOf(readPart(json, "key", true), readPart(json, "value", json.bool("value-required")));
            default -> throw json.damaged("type", "names the unknown type '" + json.string("type") + "'");
        };
    }

    private static Field readPart(JsonObject json, String name, boolean required) {
        return Field.optional(name, readType(json, name))
                .withId(json.intValue(name + "-id"))
                .withRequired(required);
    }

    private static Map<String, @Nullable Object> write(Field field) {
        return Json.object(
                "id",
                field.id(),
                "name",
                field.name(),
                "required",
                field.required(),
                "type",
                write(field.type()),
                "doc",
                field.doc(),
                "initial-default",
                raw(field.initialDefault()),
                "write-default",
                raw(field.writeDefault()));
    }

    private static Json.@Nullable Raw raw(@Nullable String json) {
        return json == null ? null : new Json.Raw(json);
    }

    private static Object write(Type type) {
        if (type instanceof Type.Struct struct) {
            return Json.object(
                    "type",
                    "struct",
                    "fields",
                    struct.fields().stream().map(SchemaJson::write).toList());
        }
        if (type instanceof Type.ListOf list) {
            Field element = list.element();
            return Json.object(
                    "type",
                    "list",
                    "element-id",
                    element.id(),
                    "element",
                    write(element.type()),
                    "element-required",
                    element.required());
        }
        if (type instanceof Type.MapOf map) {
            return Json.object(
                    "type",
                    "map",
                    "key-id",
                    map.key().id(),
                    "key",
                    write(map.key().type()),
                    "value-id",
                    map.value().id(),
                    "value",
                    write(map.value().type()),
                    "value-required",
                    map.value().required());
        }
        return type.toString();
    }

    private static Transform readTransform(JsonObject field) {
        try {
            return Transforms.parse(field.string("transform"));
        } catch (InvalidInputException | NumberFormatException e) {
            throw field.damaged("transform", "needs a positive number");
        }
    }

    private static List<Integer> sourceIds(JsonObject field) {
        List<Integer> ids = field.has("source-ids") ? field.ints("source-ids") : List.of();
        return ids.isEmpty() ? List.of(field.intValue("source-id")) : ids;
    }

    private static Map<String, @Nullable Object> withSources(List<Integer> ids, Map<String, @Nullable Object> json) {
        json.put(ids.size() == 1 ? "source-id" : "source-ids", ids.size() == 1 ? ids.get(0) : ids);
        return json;
    }

    private static boolean isFirstOf(JsonObject json, String name, String first, String second) {
        String value = json.string(name);
        if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
            throw json.damaged(name, "must be " + first + " or " + second);
        }
        return value.equalsIgnoreCase(first);
    }
}
