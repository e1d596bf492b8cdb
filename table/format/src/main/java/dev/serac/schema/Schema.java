package dev.serac.schema;

import dev.serac.format.internal.schema.FieldPath;
import java.util.List;
import java.util.Optional;

/**
 * The columns of a table at one time.
 *
 * @param identifierFieldIds the fields that together tell one row from another, for upserts and change feeds
 */
public record Schema(int id, List<Field> columns, List<Integer> identifierFieldIds) {
    public Schema {
        columns = List.copyOf(columns);
        identifierFieldIds = List.copyOf(identifierFieldIds);
    }

    public static Schema of(Field... columns) {
        return of(List.of(columns));
    }

    public static Schema of(List<Field> columns) {
        return new Schema(0, columns, List.of());
    }

    public Type.Struct asStruct() {
        return new Type.Struct(columns);
    }

    /** The field with this id, at any depth. */
    public Optional<Field> field(int fieldId) {
        return FieldPath.find(columns, fieldId).map(FieldPath::leaf);
    }

    /** The field with this name, where dots lead into nested types. Case matters only when it must. */
    public Optional<Field> field(String name) {
        return FieldPath.find(columns, name).map(FieldPath::leaf);
    }
}
