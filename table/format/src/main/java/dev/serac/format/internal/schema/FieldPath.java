package dev.serac.format.internal.schema;

import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields from a top-level column down to one field. */
public record FieldPath(List<Field> fields) {
    public FieldPath {
        fields = List.copyOf(fields);
    }

    public Field leaf() {
        return fields.get(fields.size() - 1);
    }

    public Field root() {
        return fields.get(0);
    }

    public List<Field> parents() {
        return fields.subList(0, fields.size() - 1);
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public String dotted() {
        return String.join(".", names());
    }

    /** Whether a row has many values of the field, because it lies in a list or map. */
    public boolean isRepeated() {
        return parents().stream().anyMatch(parent -> parent.type().kind() != Type.Kind.STRUCT);
    }

    /** The field's internal value in a row whose fields are given. A null struct makes it null. */
    public @Nullable Object valueIn(List<Field> columns, List<?> row) {
        Object value = row;
        List<Field> level = columns;
        for (Field field : fields) {
            if (value == null) {
                return null;
            }
            int position = 0;
            while (level.get(position).id() != field.id()) {
                position++;
            }
            value = ((List<?>) value).get(position);
            level = level.get(position).type().children();
        }
        return value;
    }

    /** Every field at every depth, parents first. */
    public static List<FieldPath> all(List<Field> columns) {
        List<FieldPath> paths = new ArrayList<>();
        collect(new ArrayList<>(), columns, paths);
        return paths;
    }

    public static Optional<FieldPath> find(List<Field> columns, int id) {
        for (Field column : columns) {
            if (column.id() == id) {
                return Optional.of(new FieldPath(List.of(column)));
            }
            Optional<FieldPath> inner = find(column.type().children(), id);
            if (inner.isPresent()) {
                return inner.map(path -> path.under(column));
            }
        }
        return Optional.empty();
    }

    /** By dotted name. A field whose own name has dots is found too. */
    public static Optional<FieldPath> find(List<Field> columns, String dotted) {
        Map<String, FieldPath> paths = new LinkedHashMap<>();
        all(columns)
                .forEach(path -> paths.merge(
                        path.dotted(),
                        path,
                        (first, second) -> first.fields.size() <= second.fields.size() ? first : second));
        return Names.match(dotted, paths.keySet()).map(paths::get);
    }

    public static FieldPath require(List<Field> columns, String dotted) {
        return find(columns, dotted)
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.UNRESOLVED_COLUMN,
                        "column",
                        dotted,
                        all(columns).stream().map(FieldPath::dotted).toList()));
    }

    public static FieldPath require(List<Field> columns, int id) {
        return find(columns, id)
                .orElseThrow(() -> new NotFoundException("The schema has no field with the id " + id + "."));
    }

    private FieldPath under(Field parent) {
        List<Field> longer = new ArrayList<>(fields);
        longer.add(0, parent);
        return new FieldPath(longer);
    }

    private static void collect(List<Field> above, List<Field> level, List<FieldPath> paths) {
        for (Field field : level) {
            above.add(field);
            paths.add(new FieldPath(above));
            collect(above, field.type().children(), paths);
            above.remove(above.size() - 1);
        }
    }
}
