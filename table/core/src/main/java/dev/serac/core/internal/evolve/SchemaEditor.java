package dev.serac.core.internal.evolve;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Names;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Edits a schema by the spec's rules of evolution. A column is named with dots: {@code place.city}, {@code items.element.sku}. */
public final class SchemaEditor {
    private final TableMetadata table;
    private List<Field> columns;
    private List<Integer> identifiers;
    private int lastId;

    SchemaEditor(TableMetadata table) {
        this.table = table;
        this.columns = table.schema().columns();
        this.identifiers = table.schema().identifierFieldIds();
        this.lastId = table.lastColumnId();
    }

    Schema schema() {
        return new Schema(0, columns, identifiers);
    }

    public boolean has(String column) {
        return FieldPath.find(columns, column).isPresent();
    }

    public Field field(String column) {
        return path(column).leaf();
    }

    /** @param parent the struct to add to, or a list or map of structs; null for the table itself */
    public Field add(@Nullable String parent, Field column) {
        if (column.required() && column.initialDefault() == null) {
            throw new InvalidInputException(
                    "The new column '" + column.name()
                            + "' cannot be NOT NULL without a default, since the table's old rows have no value for it. Add it as optional, or with a DEFAULT in format version 3.");
        }
        Field added = Schemas.assignIds(List.of(column), () -> ++lastId).get(0);
        FieldPath struct = parent == null ? null : structAt(parent);
        editStruct(struct == null ? List.of() : struct.fields(), fields -> fields.add(added));
        return added;
    }

    public void drop(String column) {
        FieldPath path = path(column);
        if (Schemas.any(List.of(path.leaf()), field -> identifiers.contains(field.id()))) {
            throw new InvalidInputException("The column '" + path.dotted()
                    + "' is an identifier field, or holds one. Run DROP IDENTIFIER FIELDS first.");
        }
        editStruct(path.parents(), fields -> {
            fields.remove(path.leaf());
            if (fields.isEmpty()) {
                throw new InvalidInputException(
                        "'" + path.dotted() + "' is the only field of its table or struct, so it cannot be dropped.");
            }
        });
    }

    public void rename(String column, String newName) {
        FieldPath path = path(column);
        editStruct(
                path.parents(),
                fields -> fields.set(fields.indexOf(path.leaf()), path.leaf().withName(newName)));
    }

    /** @param after a field of the same struct; null for the first place */
    public void move(int fieldId, @Nullable String after) {
        FieldPath path = FieldPath.require(columns, fieldId);
        editStruct(path.parents(), fields -> {
            fields.remove(path.leaf());
            List<String> names = fields.stream().map(Field::name).toList();
            String name = after == null || Names.match(after, names).isPresent()
                    ? after
                    : after.substring(after.lastIndexOf('.') + 1);
            fields.add(
                    name == null
                            ? 0
                            : 1
                                    + names.indexOf(Names.match(name, names)
                                            .orElseThrow(() -> Names.unknown(
                                                    ErrorCode.UNRESOLVED_COLUMN,
                                                    "column beside '" + path.dotted() + "' named",
                                                    name,
                                                    names))),
                    path.leaf());
        });
    }

    public void setType(String column, Type type) {
        FieldPath path = path(column);
        Field field = path.leaf();
        if (field.type().toString().equals(type.toString())) {
            return;
        }
        if (!Schemas.canPromote(field.type(), type, table.formatVersion()) || isInMapKey(path.fields())) {
            throw new InvalidInputException(
                    ErrorCode.NOT_SUPPORTED_CHANGE_COLUMN,
                    "The column '" + path.dotted() + "' cannot change from " + field.type() + " to " + type
                            + ". Outside map keys, the spec allows int to long, float to double, a decimal to more precision with the same scale and, from format version 3, date to timestamp_ntz or timestamp_ns, and unknown to any type.");
        }
        if (field.type().kind() == Type.Kind.DATE) {
            refuseChangedPartitions(path);
        }
        Type numbered = type.withChildren(Schemas.assignIds(type.children(), () -> ++lastId));
        replace(
                path,
                new Field(
                        field.id(),
                        field.name(),
                        numbered,
                        field.required(),
                        field.doc(),
                        promoted(ValueJson.initialDefault(field), type),
                        promoted(ValueJson.writeDefault(field), type)));
    }

    public void setDoc(String column, @Nullable String doc) {
        replace(path(column), field(column).withDoc(doc));
    }

    public void setRequired(String column, boolean required) {
        FieldPath path = path(column);
        if (path.leaf().required() == required) {
            return;
        }
        if (required && !table.snapshots().isEmpty()) {
            throw new InvalidInputException(
                    "The column '" + path.dotted()
                            + "' cannot become NOT NULL, since the table's files may hold nulls for it. Only a table with no snapshot allows that.");
        }
        if (isInMapKey(path.fields())) {
            throw new InvalidInputException("The keys of a map cannot change.");
        }
        replace(path, path.leaf().withRequired(required));
    }

    /** @param value an internal value, or null for no default */
    public void setWriteDefault(String column, @Nullable Object value) {
        Field field = field(column);
        if (value != null && table.formatVersion() < 3) {
            throw new InvalidInputException(
                    "Column defaults need format version 3. Set the table property 'format-version' to '3' first.");
        }
        replace(
                path(column),
                new Field(
                        field.id(),
                        field.name(),
                        field.type(),
                        field.required(),
                        field.doc(),
                        field.initialDefault(),
                        value == null ? null : ValueJson.write(field.type(), value)));
    }

    public void setIdentifiers(List<String> names) {
        identifiers = names.stream().map(name -> field(name).id()).distinct().toList();
    }

    public void dropIdentifiers(List<String> names) {
        for (String name : names) {
            int id = field(name).id();
            if (!identifiers.contains(id)) {
                throw new InvalidInputException("The column '" + name + "' is not an identifier field.");
            }
            identifiers = identifiers.stream().filter(other -> other != id).toList();
        }
    }

    private FieldPath path(String column) {
        return FieldPath.require(columns, column);
    }

    private FieldPath structAt(String parent) {
        FieldPath path = path(parent);
        List<Field> children = path.leaf().type().children();
        boolean collection = path.leaf().type().kind() == Type.Kind.LIST
                || path.leaf().type().kind() == Type.Kind.MAP;
        return collection
                ? FieldPath.require(columns, children.get(children.size() - 1).id())
                : path;
    }

    /** Of the transforms of a date, only year, month and day give a timestamp the same partition. */
    private void refuseChangedPartitions(FieldPath path) {
        table.specs().values().stream()
                .flatMap(spec -> spec.fields().stream())
                .filter(field -> field.sourceIds().contains(path.leaf().id()))
                .forEach(field -> {
                    if (!List.of(Transform.YEAR, Transform.MONTH, Transform.DAY, Transform.VOID)
                            .contains(field.transform())) {
                        throw new InvalidInputException(
                                ErrorCode.NOT_SUPPORTED_CHANGE_COLUMN,
                                "The column '" + path.dotted()
                                        + "' cannot become a timestamp, since that would change the values of the partition field '"
                                        + field.name() + "'.");
                    }
                });
    }

    private static @Nullable String promoted(@Nullable Object value, Type type) {
        return value == null ? null : ValueJson.write(type, Values.promote(type, value));
    }

    private static boolean isInMapKey(List<Field> path) {
        return IntStream.range(1, path.size())
                .anyMatch(i -> path.get(i - 1).type() instanceof Type.MapOf map
                        && map.key().id() == path.get(i).id());
    }

    private void editStruct(List<Field> path, Consumer<List<Field>> edit) {
        Type struct = path.isEmpty()
                ? new Type.Struct(columns)
                : path.get(path.size() - 1).type();
        if (struct.kind() != Type.Kind.STRUCT || isInMapKey(path)) {
            throw new InvalidInputException(
                    "Fields can be added, dropped, renamed and moved only in a struct that is not a map's key, and '"
                            + new FieldPath(path).dotted() + "' is " + struct + ".");
        }
        List<Field> fields = new ArrayList<>(struct.children());
        edit.accept(fields);
        SchemaChanges.refuseAlikeNames(fields, struct.children(), ErrorCode.FIELD_ALREADY_EXISTS);
        if (path.isEmpty()) {
            columns = fields;
        } else {
            replace(new FieldPath(path), path.get(path.size() - 1).withType(new Type.Struct(fields)));
        }
    }

    private void replace(FieldPath path, Field replacement) {
        columns = replaced(columns, path.leaf().id(), replacement);
    }

    private static List<Field> replaced(List<Field> fields, int id, Field replacement) {
        return fields.stream()
                .map(field -> field.id() == id
                        ? replacement
                        : field.withType(
                                field.type().withChildren(replaced(field.type().children(), id, replacement))))
                .toList();
    }
}
