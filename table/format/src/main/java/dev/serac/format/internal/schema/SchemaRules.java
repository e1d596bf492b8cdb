package dev.serac.format.internal.schema;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** What the spec demands of a schema that is to be committed. */
public final class SchemaRules {
    private static final Set<Type.Kind> SINCE_V3 = EnumSet.of(
            Type.Kind.UNKNOWN,
            Type.Kind.TIMESTAMP_NS,
            Type.Kind.TIMESTAMPTZ_NS,
            Type.Kind.VARIANT,
            Type.Kind.GEOMETRY,
            Type.Kind.GEOGRAPHY);
    private static final Set<Type.Kind> ONLY_NULL_DEFAULT =
            EnumSet.of(Type.Kind.UNKNOWN, Type.Kind.VARIANT, Type.Kind.GEOMETRY, Type.Kind.GEOGRAPHY);

    private SchemaRules() {}

    public static void check(Schema schema, int formatVersion) {
        Set<Integer> ids = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (FieldPath path : FieldPath.all(schema.columns())) {
            if (!ids.add(path.leaf().id())) {
                throw refused(path, "repeats the field id " + path.leaf().id());
            }
            // Other engines index fields by dotted name, so a column `a.b` beside a.b makes the table unreadable.
            if (!names.add(path.dotted())) {
                throw refused(path, "appears twice. Give one of them another name");
            }
            check(path, formatVersion);
        }
        schema.identifierFieldIds().forEach(id -> checkIdentifier(FieldPath.require(schema.columns(), id)));
    }

    private static void check(FieldPath path, int formatVersion) {
        Field field = path.leaf();
        Type type = field.type();
        boolean defaulted = field.initialDefault() != null || field.writeDefault() != null;
        String upgrade = ", which needs format version 3. Set the table property 'format-version' to '3' first";
        if (field.name().isEmpty()) {
            throw refused(path, "needs a name");
        }
        if (formatVersion < 3 && SINCE_V3.contains(type.kind())) {
            throw refused(path, "has the type " + type + upgrade);
        }
        if (formatVersion < 3 && field.initialDefault() != null) {
            throw refused(path, "has a default" + upgrade);
        }
        if (defaulted && ONLY_NULL_DEFAULT.contains(type.kind())) {
            throw refused(path, "has the type " + type + ", whose default must be NULL");
        }
        if (type.kind() == Type.Kind.UNKNOWN && field.required()) {
            throw refused(path, "has the type unknown, so it cannot be required");
        }
        if (type instanceof Type.Decimal decimal && (decimal.scale() < 0 || decimal.scale() > decimal.precision())) {
            throw refused(path, "needs a scale from 0 to its precision");
        }
    }

    private static void checkIdentifier(FieldPath path) {
        Type type = path.leaf().type();
        if (type.isNested() || Values.isFloating(type) || type.kind() == Type.Kind.VARIANT || path.isRepeated()) {
            throw refused(
                    path,
                    "cannot identify rows: an identifier is a primitive outside lists and maps, and no float or double");
        }
        if (!path.fields().stream().allMatch(Field::required)) {
            throw refused(path, "cannot identify rows unless it is NOT NULL, with every struct around it");
        }
    }

    private static InvalidInputException refused(FieldPath path, String problem) {
        return new InvalidInputException("The column '" + path.dotted() + "' " + problem + ".");
    }
}
