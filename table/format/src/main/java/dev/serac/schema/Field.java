package dev.serac.schema;

import dev.serac.format.internal.value.JavaValues;
import dev.serac.format.internal.value.ValueJson;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of a nested type.
 *
 * @param id what identifies the field in data files, whatever its name; 0 until a table assigns one
 * @param initialDefault the value of rows older than the field, in the spec's single-value JSON
 * @param writeDefault the value of new rows that leave the field out, in the spec's single-value JSON
 */
public record Field(
        int id,
        String name,
        Type type,
        boolean required,
        @Nullable String doc,
        @Nullable String initialDefault,
        @Nullable String writeDefault) {

    public static Field optional(String name, Type type) {
        return new Field(0, name, type, false, null, null, null);
    }

    public static Field required(String name, Type type) {
        return new Field(0, name, type, true, null, null, null);
    }

    public Field withId(int newId) {
        return new Field(newId, name, type, required, doc, initialDefault, writeDefault);
    }

    public Field withName(String newName) {
        return new Field(id, newName, type, required, doc, initialDefault, writeDefault);
    }

    public Field withType(Type newType) {
        return new Field(id, name, newType, required, doc, initialDefault, writeDefault);
    }

    public Field withRequired(boolean isRequired) {
        return new Field(id, name, type, isRequired, doc, initialDefault, writeDefault);
    }

    public Field withDoc(@Nullable String newDoc) {
        return new Field(id, name, type, required, newDoc, initialDefault, writeDefault);
    }

    /** This field with a default for old and new rows alike, given as the Java value that a row would hold. */
    public Field withDefault(@Nullable Object value) {
        String json = value == null ? null : ValueJson.write(type, JavaValues.toInternal(type, value));
        return new Field(id, name, type, required, doc, json, json);
    }

    // Written out, since making a record's own delays a first answer.
    @Override
    public boolean equals(Object other) {
        return other instanceof Field that
                && id == that.id
                && name.equals(that.name)
                && type.equals(that.type)
                && required == that.required
                && Objects.equals(doc, that.doc)
                && Objects.equals(initialDefault, that.initialDefault)
                && Objects.equals(writeDefault, that.writeDefault);
    }

    @Override
    public int hashCode() {
        return 31 * id + name.hashCode();
    }
}
